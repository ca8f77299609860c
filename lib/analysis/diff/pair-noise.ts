// The shift between paired turns, and its interval: within one load of the pages, and over several.

import jStat from 'jstat'
import { mean, sum } from '../../model/statistics.js'
import { OFFSET_MS } from './change.js'
import type { Shift } from './noise.js'
import { criticalT, variance } from './sample.js'

/** Of each end. On a shared machine, most of the noise is in pairs where only one turn was held up. */
const TRIMMED_SHARE = 1 / 3
/** Fewer would show no spread. */
const FEWEST_KEPT = 4
/** What is assumed of a pair, as a standard deviation, where too few show their own. */
const UNKNOWN_DEVIATION = 0.3
/** How many loads' worth of weight the assumed spread between loads has, unless the loads refute it. */
const SPREAD_WEIGHT = { trusted: 10, refuted: 2 }
const REFUTING_PROBABILITY = 0.01

export type Pair = [baseMs: number, headMs: number]

/** One load's shift, as a logarithm. */
export interface Estimate {
  size: number
  pairs: number
  /** The means of its batches, scaled so that their variance is one pair's. */
  batches: number[]
}

/** A trimmed mean, whose variance comes from the values clamped to what was kept, as in Yuen's test. */
export function typicalRatio(pairs: Pair[]): Estimate {
  const logs = pairs.map(([base, head]) => Math.log((head + OFFSET_MS) / (base + OFFSET_MS)))
  const cut = Math.floor(
    Math.min(logs.length * TRIMMED_SHARE, Math.max(logs.length - FEWEST_KEPT, 0) / 2),
  )
  const kept = logs.toSorted((a, b) => a - b).slice(cut, logs.length - cut)
  const clamped = logs.map((log) => Math.min(Math.max(log, kept[0]), kept.at(-1)!))
  return estimateOf(
    mean(kept),
    clamped.map((log) => (log * logs.length) / kept.length),
  )
}

export function ratioOfMeans(pairs: Pair[]): Estimate {
  const [baseMs, headMs] = [0, 1].map((side) => mean(pairs.map((pair) => pair[side])) + OFFSET_MS)
  return estimateOf(
    Math.log(headMs / baseMs),
    pairs.map(([base, head]) => head / headMs - base / baseMs),
  )
}

/** Neighbouring turns are alike, so the spread is that of batches. Each has both orders equally. */
function estimateOf(size: number, influences: number[]): Estimate {
  const length = 2 * Math.max(Math.round(Math.sqrt(influences.length / 2)), 2)
  const batches = Array.from(
    { length: Math.floor(influences.length / length) },
    (_, batch) => mean(influences.slice(batch * length, (batch + 1) * length)) * Math.sqrt(length),
  )
  return { size, pairs: influences.length, batches }
}

/** Each load has its turns' noise and its own `loadSpread`. Loads that disagree by more widen the interval. */
export function overLoads(loads: Estimate[], loadSpread: number, alpha: number): Shift {
  const batches = loads.map((load) => load.batches).filter(({ length }) => length > 1)
  const turnDegrees = sum(batches.map(({ length }) => length - 1))
  const pairVariance = turnDegrees > 0 ? variance(...batches) : UNKNOWN_DEVIATION ** 2
  // A short load can look calm by chance, but one that looks noisy may well have been.
  const weights = loads.map(
    (load) => 1 / (Math.max(pairVariance, variance(load.batches)) / load.pairs + loadSpread ** 2),
  )
  const weighted = (value: (load: Estimate, weight: number) => number) =>
    sum(loads.map((load, index) => value(load, weights[index]) * weights[index]))
  const size = weighted((load) => load.size) / sum(weights)

  // Cochran's Q, which is near `loadDegrees` if that spread is as assumed.
  const scatter = weighted((load) => (load.size - size) ** 2)
  const loadDegrees = loads.length - 1
  if (loadDegrees > 0 && scatter > jStat.chisquare.inv(1 - REFUTING_PROBABILITY, loadDegrees)) {
    const error = Math.sqrt(scatter / loadDegrees / sum(weights))
    return { size, margin: criticalT(alpha, loadDegrees + SPREAD_WEIGHT.refuted) * error }
  }
  const spreadDegrees = loadDegrees + SPREAD_WEIGHT.trusted
  const widening = Math.max((scatter + SPREAD_WEIGHT.trusted) / spreadDegrees, 1)
  const spreadShare = weighted((_, weight) => weight * loadSpread ** 2) / sum(weights)
  // Welch and Satterthwaite's, for a variance with two parts.
  const degrees =
    1 / (spreadShare ** 2 / spreadDegrees + (1 - spreadShare) ** 2 / Math.max(turnDegrees, 1))
  return { size, margin: criticalT(alpha, degrees) * Math.sqrt(widening / sum(weights)) }
}
