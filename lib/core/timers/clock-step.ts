import { NS_PER_MS } from '../../model/recording.js'

const MAX_READS = 50_000
let stepNs: number | null = null

/** The step of `performance.now()`, which browsers coarsen. Null if the clock stands still. */
export function clockStepNs(): number | null {
  if (stepNs !== null) return stepNs
  const clock = performance
  let smallestMs = Infinity
  let lastMs = clock.now()
  // The smallest of three, in case the thread is paused during one.
  for (let reads = 0, steps = 0; reads < MAX_READS && steps < 3; reads++) {
    const nowMs = clock.now()
    if (nowMs === lastMs) continue
    smallestMs = Math.min(smallestMs, nowMs - lastMs)
    lastMs = nowMs
    steps++
  }
  if (smallestMs < Infinity) stepNs = Math.round(Number((smallestMs * NS_PER_MS).toPrecision(2)))
  return stepNs
}
