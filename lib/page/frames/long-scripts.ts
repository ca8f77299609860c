// How long the page's scripts take, where nothing samples them. Each is known only by its entry point.
// We time the callbacks that we wrap, in any browser. Chromium tells of others, in long animation frames.

import { isOwnWork } from '../../core/timers/own-work.js'
import { sharedBetweenCallers } from '../hooks/wraps.js'

const MAX_SCRIPTS = 500
const LEAST_CALLBACK_MS = 1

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

/** The latest, in the order in which they became known. */
const scripts: LongScript[] = []
let scriptCount = 0
let running: Omit<LongScript, 'ms' | 'url'> | undefined
let isWatching = false
let observer: PerformanceObserver | undefined

/** It lasts until the next, or the end of its task, and so holds whatever it resolves. */
export function beginCallback({ name }: { name: unknown }, invoker: string): void {
  if (!isWatching) return
  endCallback()
  running = {
    functionName: typeof name === 'string' ? name : '',
    invoker,
    startMs: performance.now(),
  }
}

export function endCallback(): void {
  if (!running) return
  const ms = performance.now() - running.startMs
  if (ms >= LEAST_CALLBACK_MS) add({ ...running, ms, url: '' })
  running = undefined
}

/** Returns a function that gives those which have become known since it was last called. */
export function followScripts(): () => LongScript[] {
  let seenCount = scriptCount
  return () => {
    if (observer) take(observer.takeRecords())
    const fresh = scripts.slice(Math.max(scripts.length - (scriptCount - seenCount), 0))
    seenCount = scriptCount
    return fresh
  }
}

export const watchLongScripts = /* @__PURE__ */ sharedBetweenCallers(() => {
  isWatching = true
  const type = 'long-animation-frame'
  if (globalThis.PerformanceObserver?.supportedEntryTypes.includes(type)) {
    observer = new PerformanceObserver((list) => take(list.getEntries()))
    observer.observe({ type })
  }
  return [stopWatching]
})

function stopWatching(): void {
  take(observer?.takeRecords() ?? [])
  observer?.disconnect()
  observer = running = undefined
  isWatching = false
}

function take(frames: PerformanceEntry[]): void {
  const timings = frames.flatMap((frame): ScriptTiming[] => Reflect.get(frame, 'scripts') ?? [])
  for (const {
    startTime,
    duration,
    invoker,
    sourceFunctionName,
    sourceURL,
    windowAttribution,
  } of timings) {
    const middleMs = startTime + duration / 2
    const isTimed = scripts.some(
      ({ startMs, ms }) => startMs <= middleMs && middleMs <= startMs + ms,
    )
    if (windowAttribution === 'self' && !isTimed)
      add({
        startMs: startTime,
        ms: duration,
        functionName: sourceFunctionName,
        url: sourceURL,
        invoker,
      })
  }
}

function add(script: LongScript): void {
  if (isOwnWork(script.startMs, script.ms)) return
  scriptCount++
  if (scripts.push(script) > MAX_SCRIPTS) scripts.shift()
}
