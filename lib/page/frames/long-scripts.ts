// What the browser says of the scripts in long animation frames. It names only each one's entry point.

import { sharedBetweenCallers } from '../hooks/wraps.js'

const MAX_SCRIPTS = 500
const MAX_CALLBACKS = 256
/** Between the browser's calling our wrapper, and that calling the page's function. */
const CALLBACK_SLACK_MS = 2

export interface LongScript {
  startMs: number
  ms: number
  functionName: string
  url: string
  /** Such as `BUTTON.onclick`. */
  invoker: string
}

/** The part of `PerformanceScriptTiming` that is used. */
interface ScriptTiming extends PerformanceEntry {
  sourceFunctionName: string
  sourceURL: string
  invoker: string
  windowAttribution: string
}

const scripts: LongScript[] = []
/** The browser takes our wrappers for the entry points of these. */
const callbacks: { name: string; startMs: number }[] = []
let observer: PerformanceObserver | undefined

export function noteCallback({ name }: { name: unknown }): void {
  if (!observer) return
  const noted = { name: typeof name === 'string' ? name : '', startMs: performance.now() }
  if (callbacks.push(noted) > MAX_CALLBACKS) callbacks.shift()
}

/** The latest ones, oldest first. */
export function longScripts(): LongScript[] {
  if (observer) take(observer.takeRecords())
  return scripts
}

/** Does nothing in a worker, or in a browser that has no such entries. */
export const watchLongScripts = /* @__PURE__ */ sharedBetweenCallers(() => {
  const type = 'long-animation-frame'
  if (!globalThis.PerformanceObserver?.supportedEntryTypes.includes(type)) return []
  observer = new PerformanceObserver((list) => take(list.getEntries()))
  observer.observe({ type })
  return [stopObserving]
})

function stopObserving(): void {
  take(observer!.takeRecords())
  observer!.disconnect()
  observer = undefined
}

function take(frames: PerformanceEntry[]): void {
  for (const timing of frames.flatMap(
    (frame): ScriptTiming[] => Reflect.get(frame, 'scripts') ?? [],
  )) {
    if (timing.windowAttribution !== 'self') continue
    const { startTime: startMs, duration: ms, invoker } = timing
    const inside = callbacks.filter(
      (each) => each.startMs > startMs - CALLBACK_SLACK_MS && each.startMs < startMs + ms,
    )
    // On a busy machine, our wrapper may take longer than the slack.
    const wrapped =
      inside.findLast((each) => each.startMs < startMs + CALLBACK_SLACK_MS) ?? inside[0]
    const isWrapped = wrapped && /^(FrameRequestCallback|TimerHandler)/.test(invoker)
    const functionName = isWrapped ? wrapped.name : timing.sourceFunctionName
    const url = isWrapped ? '' : timing.sourceURL
    if (scripts.push({ startMs, ms, functionName, url, invoker }) > MAX_SCRIPTS) scripts.shift()
  }
}
