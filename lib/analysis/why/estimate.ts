// The typical difference between paired frames, and how far it can be trusted.

import jStat from 'jstat'
import { mean, sum } from '../../model/statistics.js'
import type { Estimate } from '../../model/why.js'

/** Of each end. A frame that the machine held up must not count, and a coarse clock defeats a median. */
const TRIMMED_SHARE = 0.2
export const FEWEST_PAIRS = 4
/** One step of the page's clock. Equal readings would otherwise claim to be exact. */
export const LEAST_MARGIN_MS = 0.1

/** A trimmed mean with Yuen's interval. Null of too few. */
export function estimate(differencesMs: number[], confidence: number = 0.95): Estimate | null {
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
  const marginMs = Math.max(factor * errorMs, LEAST_MARGIN_MS)
  const ms = mean(kept)
  return { ms, interval: [ms - marginMs, ms + marginMs] }
}

export function marginOf({ interval: [low, high] }: Estimate): number {
  return (high - low) / 2
}
