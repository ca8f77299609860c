// Reports when the page sets a canvas's width or height, and how long that took.

import { warnOfOwnError } from '../../core/recorder/warnings.js'
import { sharedBetweenCallers, wrapAccessor, type Undo } from './wraps.js'

export interface ResizeListener {
  afterResize(
    canvas: { width: number; height: number },
    side: string,
    startMs: number,
    ms: number,
  ): void
}

const listenersByCanvas = new WeakMap<object, Set<ResizeListener>>()

/** Only the canvas keeps the listener alive. */
export function onResize(canvas: object | undefined, listener: ResizeListener): Undo {
  if (!canvas) return () => {}
  const listeners = listenersByCanvas.get(canvas) ?? new Set()
  listenersByCanvas.set(canvas, listeners.add(listener))
  return () => void listeners.delete(listener)
}

/** Follows all canvases until every caller has used the undo that it was given. */
export const watchCanvasSizes = /* @__PURE__ */ sharedBetweenCallers(() =>
  [globalThis.HTMLCanvasElement, globalThis.OffscreenCanvas].flatMap((each) =>
    ['width', 'height'].map((side) => wrap(each?.prototype, side)),
  ),
)

function wrap(prototype: object | undefined, side: string): Undo | null {
  return wrapAccessor(prototype, side, 'set', (made) => {
    return function (this: OffscreenCanvas, value: number) {
      const listeners = made.isUndone ? undefined : listenersByCanvas.get(this)
      const startMs = listeners ? performance.now() : 0
      made.inner.call(this, value)
      if (!listeners) return
      const ms = performance.now() - startMs
      try {
        for (const listener of listeners) listener.afterResize(this, side, startMs, ms)
      } catch (error) {
        warnOfOwnError(error)
      }
    }
  })
}
