import type { Profiler } from '../api/profiler.js'
import { createPanel } from './panel.js'
import { Playhead } from './playhead.js'
import { STYLES } from './styles.js'

export interface OverlayOptions {
  /** The line that frames should stay under, in milliseconds. Default 1000 / 60. */
  budgetMs?: number
  /** Default 'top-right'. */
  corner?: 'top-left' | 'top-right' | 'bottom-left' | 'bottom-right'
  /** Start as a badge. Default false. */
  collapsed?: boolean
}

const TICK_MS = 200
/** Changing text costs far more than redrawing the graphs, and restless numbers can't be read. */
const TICKS_PER_READING = 4
const CONTROL_KEYS = /^( |Enter|Arrow.*|Page.*|Home|End)$/

/** Shows a profiler's frames on the page as they arrive. Returns the function that removes it. */
export function showOverlay(profiler: Profiler, options?: OverlayOptions): () => void {
  const { budgetMs = 1000 / 60, corner = 'top-right', collapsed = false } = options ?? {}
  if (typeof document === 'undefined') {
    throw new Error('showOverlay needs a page. In a worker, use onFrame().')
  }
  if (!(Number.isFinite(budgetMs) && budgetMs > 0)) {
    throw new RangeError(`budgetMs must be a number above 0, not ${String(budgetMs)}.`)
  }
  if (!/^(top|bottom)-(left|right)$/.test(corner)) {
    throw new RangeError(`corner must be (top|bottom)-(left|right), not ${corner}.`)
  }
  const playhead = new Playhead(profiler)
  const { element, update } = createPanel(playhead, budgetMs, collapsed)
  update()
  for (const side of corner.split('-')) element.style.setProperty(side, '0')

  const host = document.createElement('webgl-profiler-overlay')
  const root = host.attachShadow({ mode: 'open' })
  // A Content-Security-Policy can forbid a <style> element, but not a constructed sheet.
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(STYLES)
  root.adoptedStyleSheets = [sheet]
  root.append(element)
  // Working the panel must not steer the app. Releases pass, so that no key or drag sticks.
  for (const type of ['keydown', 'pointerdown', 'mousedown', 'touchstart', 'click', 'wheel']) {
    const keepInside = (event: Event) => {
      if (type !== 'keydown' || CONTROL_KEYS.test((event as KeyboardEvent).key))
        event.stopPropagation()
    }
    root.addEventListener(type, keepInside, { passive: true })
  }
  // Outside the body, which the page may replace, transform or not have yet.
  document.documentElement.append(host)

  // It reads the history on a timer, so a frame costs the app nothing more than it did.
  let ticks = 0
  const interval = setInterval(() => {
    if (!document.hidden && !playhead.held) update(ticks++ % TICKS_PER_READING > 0)
  }, TICK_MS)
  return () => {
    clearInterval(interval)
    host.remove()
  }
}
