import { ownCallback } from '../../core/timers/own-work.js'
import type { Profiler } from '../../api/profiler.js'
import { html } from './dom.js'
import { createPanel } from './panel.js'
import { sourceOf, type Source } from './source.js'
import { STYLES } from './styles.js'

export interface OverlayOptions {
  /** The line that frames should stay under, in milliseconds. Default 1000 / 60. */
  budgetMs?: number
  /** Default 'top-right'. */
  corner?: 'top-left' | 'top-right' | 'bottom-left' | 'bottom-right'
  /** Start as a badge. Default false. */
  collapsed?: boolean
}

/** @internal */
export const HOST_TAG = 'webgl-profiler-overlay'
const TICK_MS = 200
/** Changing text costs far more than redrawing the graphs, and restless numbers can't be read. */
const TICKS_PER_READING = 4
const CONTROL_KEYS = /^( |Enter|Arrow.*|Page.*|Home|End)$/
/** A touch stays with what it began on, so keeping all of it inside leaves none stuck in the app. */
const KEPT_EVENTS = 'keydown pointerdown mousedown touchstart touchmove touchend click wheel'

/** Shows a profiler's frames on the page as they arrive. Returns the function that removes it. */
export function showOverlay(profiler: Profiler, options?: OverlayOptions): () => void {
  if (typeof document === 'undefined') {
    throw new Error('showOverlay needs a page. In a worker, use onFrame().')
  }
  return showPanel(sourceOf(profiler), resolveOptions(options))
}

/** @internal */
export function resolveOptions(options?: OverlayOptions): Required<OverlayOptions> {
  const { budgetMs = 1000 / 60, corner = 'top-right', collapsed = false } = options ?? {}
  if (!(Number.isFinite(budgetMs) && budgetMs > 0)) {
    throw new RangeError(`budgetMs must be a number above 0, not ${String(budgetMs)}.`)
  }
  if (!/^(top|bottom)-(left|right)$/.test(corner)) {
    throw new RangeError(`corner must be (top|bottom)-(left|right), not ${corner}.`)
  }
  return { budgetMs, corner, collapsed }
}

/** @internal */
export function showPanel(source: Source, options: Required<OverlayOptions>): () => void {
  const { element, tick } = createPanel(source, options.budgetMs, options.collapsed)
  element.className = options.corner.replace('-', ' ')

  const host = document.createElement(HOST_TAG)
  const root = host.attachShadow({ mode: 'open' })
  addStyles(root)
  root.append(element)
  // Working the panel must not steer the app. Releases pass, so that no key or drag sticks.
  for (const type of KEPT_EVENTS.split(' ')) {
    const keepInside = (event: Event) => {
      if (type !== 'keydown' || CONTROL_KEYS.test((event as KeyboardEvent).key))
        event.stopPropagation()
    }
    root.addEventListener(type, keepInside, { passive: true })
  }
  // A phone shrinks a page that was not made for it, and would shrink the panel past reading.
  const undoShrinking = () =>
    element.style.setProperty('--zoom', `${Math.max(1 / (visualViewport?.scale || 1), 1)}`)
  undoShrinking()
  visualViewport?.addEventListener('resize', undoShrinking)
  // Outside the body, which the page may replace, transform or not have yet.
  document.documentElement.append(host)

  // It reads the history on a timer, so a frame costs the app nothing more than it did.
  let ticks = 0
  const onTimer = ownCallback(() => {
    if (!document.hidden) tick(ticks++ % TICKS_PER_READING > 0)
  })
  const interval = setInterval(onTimer, TICK_MS)
  return () => {
    clearInterval(interval)
    visualViewport?.removeEventListener('resize', undoShrinking)
    host.remove()
  }
}

/** A Content-Security-Policy can forbid a <style> element, but Safari before 16.4 has no other way. */
function addStyles(root: ShadowRoot): void {
  if (!root.adoptedStyleSheets) return root.append(html('style', {}, STYLES))
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(STYLES)
  root.adoptedStyleSheets = [sheet]
}
