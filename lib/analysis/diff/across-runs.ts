// Weighs runs that were recorded apart, allowing for the machine's drift between them.

import { mean, median } from '../../model/statistics.js'
import { barFor, OFFSET_MS, toChange } from './change.js'
import type { Comparison, Method, RunSides } from './method.js'
import { judge, judgeWithDrift, type Judgement } from './judge.js'
import { Drift, mapSides, measureShift, type Prior, type Sides } from './noise.js'
import type { RunStatistic } from './runs.js'
import { variance } from './sample.js'
import { seriesOf, totalOf, type Series } from './series.js'
import type { Change, DiffSettings } from './types.js'
import {
  CPU_NOISE_FACTOR,
  ALPHA,
  ASSUMED_RUN_SPREAD,
  LEAST_RUN_SPREAD,
  UNSEEN_DRIFT,
} from '../thresholds.js'

export const ACROSS_RUNS: Method = {
  compareGpu(runs, keys, settings, alpha) {
    const main = compare(runs, keys, 'faster half', settings, alpha)
    // The faster half is blind to work added to a minority of frames. The mean sees it, but in a
    // lone run can't distinguish it from one stall.
    if (!isRepeated(runs)) return main
    const byMean = compare(runs, keys, 'mean', settings, alpha)
    if (byMean.shared?.isDrift === false) return main
    for (const [key, change] of main.scopes) {
      main.scopes.set(key, orSpiky(change, byMean.scopes.get(key)!))
    }
    return main
  },

  compareCpu(runs, timesOf, { threshold, floorMs }) {
    const changeBy = (statistic: RunStatistic) => {
      const { timesMs, error } = seriesOf(runs, timesOf, statistic)
      const [baseMs, headMs] = timesMs.map(mean)
      const { deviation, weight } = priorOf(runs, 'machine', error)
      const prior = { deviation: deviation * CPU_NOISE_FACTOR, weight }
      const size = barFor(baseMs, threshold, floorMs)
      const shift = measureShift(logs(timesMs), prior, ALPHA)
      const judged = judge(shift, { size, proof: size }, runsASideOf(runs))
      return toChange(baseMs, headMs, judged, statistic)
    }
    const change = changeBy('faster half')
    return isRepeated(runs) ? orSpiky(change, changeBy('mean')) : change
  },
}

function isRepeated(runs: RunSides): boolean {
  return runs.every((side) => side.length > 1)
}

function runsASideOf([base, head]: RunSides): number {
  return 2 / (1 / base.length + 1 / head.length)
}

function orSpiky(change: Change, byMean: Change): Change {
  return change.verdict !== 'slower' && byMean.verdict === 'slower' ? byMean : change
}

function logs(timesMs: Sides, speeds?: Sides): Sides {
  return mapSides(timesMs, (ms, side, run) =>
    Math.log(ms / Math.exp(speeds?.[side][run] ?? 0) + OFFSET_MS),
  )
}

/** `typical` is the spread that most scopes show. */
function priorOf(runs: RunSides, kind: 'machine' | 'scope', error: number, typical = 0): Prior {
  const hasSpread = runs[0].length + runs[1].length >= 4
  if (!hasSpread)
    return {
      deviation: Math.hypot(ASSUMED_RUN_SPREAD[kind], error),
      weight: ASSUMED_RUN_SPREAD.weight,
    }
  return kind === 'machine'
    ? { deviation: LEAST_RUN_SPREAD.machine, weight: 1 }
    : { deviation: Math.max(LEAST_RUN_SPREAD.scope, typical), weight: 2 }
}

function compare(
  runs: RunSides,
  keys: string[],
  statistic: RunStatistic,
  settings: DiffSettings,
  alpha: number,
): Comparison {
  const floorMs = runs.flat().reduce((ms, run) => Math.max(ms, run.resolutionMs), settings.floorMs)
  const runsASide = runsASideOf(runs)
  const allKeys = new Set(runs.flat().flatMap((run) => [...run.scopes.keys()]))
  const series = new Map(
    [...allKeys].map((key) => [key, seriesOf(runs, ({ scopes }) => scopes.get(key), statistic)]),
  )
  const referenceScopes = [...series.values()]
    .map(({ timesMs }) => timesMs)
    .filter((timesMs) => timesMs.flat().every((ms) => ms > Math.max(floorMs, OFFSET_MS)))
    .sort((a, b) => mean(b[0]) - mean(a[0]))
  const drift = Drift.of(referenceScopes)

  const correctedLogs = (timesMs: Sides) => logs(timesMs, drift!.ofRuns(timesMs))
  const typical = drift
    ? Math.sqrt(median(referenceScopes.map((timesMs) => variance(...correctedLogs(timesMs)))))
    : 0

  const sharedBar = Math.log1p(settings.threshold + UNSEEN_DRIFT)
  const shared = drift && measureShift(drift.ofRuns(), priorOf(runs, 'machine', 0), ALPHA)
  const isReal = shared !== null && Math.abs(shared.size) - shared.margin > sharedBar
  const isLikelyDrift = shared !== null && Math.abs(shared.size) < shared.margin

  function changeOf({ timesMs, error, slack }: Series, alpha: number): Change {
    const [baseMs, headMs] = timesMs.map(mean)
    const barSize = barFor(baseMs, settings.threshold, floorMs)
    const shiftOf = (values: Sides, kind: 'machine' | 'scope') => {
      const { size, margin } = measureShift(values, priorOf(runs, kind, error, typical), alpha)
      return { size, margin: margin + slack }
    }
    const measured = shiftOf(logs(timesMs), 'machine')
    const { verdict, shift, runsNeeded }: Judgement = isReal
      ? judge(measured, { size: barSize, proof: 0 }, runsASide)
      : judgeWithDrift(
          measured,
          drift && shiftOf(correctedLogs(timesMs), 'scope'),
          isLikelyDrift,
          barSize,
          runsASide,
        )
    // Stalls land in the mean, so there the whole interval must clear the bar.
    const isShaky = statistic === 'mean' && shift.size - shift.margin <= barSize
    const judged = { verdict: isShaky ? 'inconclusive' : verdict, shift, runsNeeded } as const
    return toChange(baseMs, headMs, judged, statistic)
  }

  return {
    total: changeOf(totalOf([...series.values()]), ALPHA),
    shared: shared && {
      change: Math.expm1(shared.size),
      interval: [Math.expm1(shared.size - shared.margin), Math.expm1(shared.size + shared.margin)],
      isDrift: !isReal,
    },
    scopes: new Map(keys.map((key) => [key, changeOf(series.get(key)!, alpha)])),
  }
}
