// The typical difference between paired replays, and how far it can be trusted.

import jStat from 'jstat'
import { mean, sum } from '../../model/statistics.js'
import type { Estimate } from '../../model/why.js'

/** Of each end. A replay that the machine held up must not count, and a coarse clock defeats a median. */
const TRIMMED_SHARE = 0.2
export const FEWEST_PAIRS = 4
/** A trimmed mean with Yuen's interval. Null of too few. Without `stepMs`, that of the clock, equal readings would claim to be exact. */
export function estimate(
  differencesMs: number[],
  stepMs: number = 0,
  confidence: number = 0.95,
): Estimate | null {
  const count = differencesMs.length
  if (count < FEWEST_PAIRS) return null
  const sorted = [...differencesMs].sort((a, b) => a - b)
  const cut = Math.floor(count * TRIMMED_SHARE)
  const kept = sorted.slice(cut, count - cut)
  const clamped = sorted.map((ms) => Math.min(Math.max(ms, kept[0]), kept.at(-1)!))
  const centre = mean(clamped)
  const squares = sum(clamped.map((ms) => (ms - centre) ** 2))
  const errorMs = Math.sqrt(squares / (kept.length * (kept.length - 1)))
  const factor = jStat.studentt.inv((1 + confidence) / 2, kept.length - 1)
  const marginMs = Math.max(factor * errorMs, stepMs / Math.sqrt(kept.length))
  const ms = mean(kept)
  return { ms, interval: [ms - marginMs, ms + marginMs] }
}

export function marginOf({ interval: [low, high] }: Estimate): number {
  return (high - low) / 2
}
