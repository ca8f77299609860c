// Between milliseconds and the logarithms that shifts are measured in.

import type { Judgement } from './judge.js'
import type { Change } from './types.js'

/** Added before taking logarithms, so that times near zero don't swing by large factors. */
export const OFFSET_MS = 0.02

/** The smallest shift that counts for a time of `baseMs`. */
export function barFor(baseMs: number, threshold: number, floorMs: number): number {
  return Math.log1p(Math.max(baseMs * threshold, floorMs) / (baseMs + OFFSET_MS))
}

export function shiftAsMs(shift: number, baseMs: number): number {
  return Math.max(Math.expm1(shift) * (baseMs + OFFSET_MS), -baseMs)
}

export function toChange(
  baseMs: number,
  headMs: number,
  { verdict, shift: { size, margin }, runsNeeded }: Judgement,
  statistic: Change['statistic'],
): Change {
  const share = (shift: number) => shiftAsMs(shift, baseMs) / baseMs
  return {
    baseMs,
    headMs,
    change: baseMs > 0 ? share(size) : null,
    interval: baseMs > 0 ? [share(size - margin), share(size + margin)] : null,
    changeMs: shiftAsMs(size, baseMs),
    verdict,
    statistic,
    runsNeeded,
  }
}
