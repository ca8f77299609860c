// Lines up one time across all the runs of both sides.

import { mean, sum } from '../../model/statistics.js'
import { mapSides, type Sides } from './noise.js'
import type { Run, RunStatistic, Times } from './runs.js'

/** One time across the runs. */
export interface Series {
  timesMs: Sides
  /** Relative standard error within a run. */
  error: number
  /** A part of the shift that may be an accident of where the recording began and ended. */
  slack: number
}

export function seriesOf(
  runs: [Run[], Run[]],
  timesOf: (run: Run) => Times | undefined,
  statistic: RunStatistic,
): Series {
  const scopes = mapSides(runs, timesOf)
  const seen = scopes.flat().filter((scope) => scope !== undefined)
  const [baseRate, headRate] = mapSides(scopes, (scope) => scope?.rate ?? 0).map(mean)
  return {
    timesMs: mapSides(scopes, (scope) => scope?.selfMs[statistic] ?? 0),
    error: mean(seen.map(({ error }) => error)),
    // A scope in every seventh frame fits into 30 frames four times or five.
    slack: Math.min(
      baseRate && headRate ? Math.abs(Math.log(headRate / baseRate)) : 0,
      1 / seen.reduce((fewest, { samples }) => Math.min(fewest, samples), Infinity),
    ),
  }
}

/** Each part's doubts count in proportion to its time. */
export function totalOf(parts: Series[]): Series {
  const weights = parts.map(({ timesMs }) => mean(timesMs.flat()))
  const weighted = (doubt: 'error' | 'slack') =>
    sum(parts.map((part, index) => part[doubt] * weights[index])) / sum(weights) || 0
  return {
    timesMs: mapSides(parts[0].timesMs, (_, side, run) =>
      sum(parts.map(({ timesMs }) => timesMs[side][run])),
    ),
    error: weighted('error'),
    slack: weighted('slack'),
  }
}
