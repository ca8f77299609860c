// Finds the page's WebGL contexts, as they are made or at their next call.

import type { GL } from '../../core/timers/gl-context.js'
import { noteUntouched } from '../../core/timers/own-calls.js'
import { CallObserver, rowsFor } from '../hooks/calls.js'
import type { Undo } from '../hooks/wraps.js'
import { GlInstruments, InstrumentedContext, type GlAttachment } from '../webgl/instruments.js'
import { CLEAR_CALLS, DRAW_CALLS } from '../webgl/state/call-names.js'
import { contextClasses, isRealContext } from '../webgl/state/gl-state.js'
import { HIDING_CALLS } from './hidden-extensions.js'
import { contextRequests } from './new-contexts.js'

export interface FoundContext {
  gl: GL
  /** The page has made no call on it yet. */
  isNew: boolean
  /** `getContext()` is about to return it. */
  isBeingHandedOut: boolean
  instrument(attachment: Omit<GlAttachment, 'isNew'>): InstrumentedContext
}

export interface ContextFinder {
  /** Some of the page's scripts may have run. */
  isLate: boolean
  has(gl: object): boolean
  /** It is called again at a later call, unless `has` is true of the context by then. */
  onContext(found: FoundContext): void
  /** The page asked for a context, and the browser gave it none. */
  onRefusal?(): void
}

export function findWebGL(finder: ContextFinder): Undo {
  // Every draw would pay for this, so those are watched only where a context may be drawing already.
  const firstCalls = ['useProgram', ...(finder.isLate ? [...DRAW_CALLS, ...CLEAR_CALLS] : [])]
  const strangers = new CallObserver(
    'discovery',
    rowsFor(firstCalls, { beforeHot: (_, gl) => meet(gl) }),
  )
  const hiding = new CallObserver('hiding', HIDING_CALLS)
  for (const prototype of contextClasses()) {
    strangers.watchClass(prototype, true)
    hiding.prepare(prototype)
  }
  const instruments = new GlInstruments()
  instruments.prepare()
  const canvases = new CallObserver('discovery', {
    getContext: contextRequests(finder.isLate, (gl, isNew) =>
      gl ? meet(gl, isNew) : finder.onRefusal?.(),
    ),
  })
  canvases.watchClass(globalThis.HTMLCanvasElement?.prototype, true)
  canvases.watchClass(globalThis.OffscreenCanvas?.prototype, true)

  /** A tool's copy of a context is passed over: the real one is met when the copy calls it. */
  function meet(target: object, checkIsNew?: () => boolean): void {
    if (!finder.has(target) && isRealContext(target)) offer(target as GL, checkIsNew)
  }

  function offer(gl: GL, checkIsNew?: () => boolean): void {
    const isNew = checkIsNew?.() ?? false
    noteUntouched(gl)
    function instrument(attachment: Omit<GlAttachment, 'isNew'>): InstrumentedContext {
      const context = new InstrumentedContext(instruments, { ...attachment, isNew })
      if (!isNew) return context
      const asked = new Set<string>()
      hiding.watch(gl, asked)
      context.state.onRestored(() => asked.clear())
      return context
    }
    finder.onContext({ gl, isNew, isBeingHandedOut: Boolean(checkIsNew), instrument })
  }

  return () => {
    for (const observers of [canvases, strangers, hiding, instruments]) observers.undo()
  }
}
