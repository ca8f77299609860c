// Weighs two pages that took turns. Each turn is set against the other page's next to it, which
// cancels the machine's drift. What it can't cancel is how one load of a page differs from the next, so the pages are loaded again.

import { mean, median, sum } from '../../model/statistics.js'
import { LOAD_SPREAD, ALPHA, NOISY_PAIRS } from '../thresholds.js'
import { barFor, shiftAsMs, toChange } from './change.js'
import { judge } from './judge.js'
import type { Method, RunSides } from './method.js'
import { overLoads, ratioOfMeans, typicalRatio, type Estimate, type Pair } from './pair-noise.js'
import type { Run, Times } from './runs.js'
import type { Change, DiffSettings } from './types.js'

/** Of the turns that have a scope. If more have it on one side only, no turn is typical. */
const MAX_UNEVEN_SHARE = 0.2
const MEAN_ALPHA_SHARE = 0.2
/** Of the threshold or the typical change. A mean that is nearer than this says nothing new. */
const LEAST_GAP_SHARE = 0.25

export interface Caution {
  alphaShare?: number
  spreadFactor?: number
}

/** The nth run of each side must be of the same load. The factors are for a more cautious look. */
export function inPairs({ alphaShare = 1, spreadFactor = 1 }: Caution = {}): Method {
  return {
    compareGpu(runs, keys, settings, alpha) {
      const floorMs = Math.max(settings.floorMs, ...runs.flat().map((run) => run.resolutionMs))
      const changeOf = (timesOf: (run: Run) => number[], alpha: number) =>
        weigh(
          pairsOf(runs, timesOf),
          LOAD_SPREAD.gpu * spreadFactor,
          { ...settings, floorMs },
          alpha * alphaShare,
        )
      const ofScope = (key: string) => (run: Run) => turnsOf(run, run.scopes.get(key))
      return {
        total: changeOf(totalOf, ALPHA),
        shared: null,
        scopes: new Map(keys.map((key) => [key, changeOf(ofScope(key), alpha)])),
      }
    },
    compareCpu(runs, timesOf, settings) {
      const loads = pairsOf(runs, (run) => timesOf(run).turnsMs!)
      return weigh(loads, LOAD_SPREAD.cpu * spreadFactor, settings, ALPHA * alphaShare)
    },
  }
}

/** A scope that a load lacks took no time in it. */
function turnsOf({ cpu }: Run, times: Times | undefined): number[] {
  return times?.turnsMs ?? cpu!.whole.turnsMs!.map((ms) => ms * 0)
}

function totalOf(run: Run): number[] {
  const scopes = [...run.scopes.values()]
  return turnsOf(run, undefined).map((_, turn) => sum(scopes.map(({ turnsMs }) => turnsMs![turn])))
}

/** By load. */
function pairsOf([base, head]: RunSides, timesOf: (run: Run) => number[]): Pair[][] {
  const loads = base.map((run, load) => {
    const headMs = timesOf(head[load])
    return timesOf(run)
      .map((ms, turn): Pair => [ms, headMs[turn]])
      .filter((pair) => pair.every(Number.isFinite))
  })
  const paired = loads.filter(({ length }) => length > 0)
  if (paired.length > 0) return paired
  throw new Error(
    'the two pages never drew on the same context in turns that were next to each other',
  )
}

function weigh(loads: Pair[][], loadSpread: number, settings: DiffSettings, alpha: number): Change {
  const pairs = loads.flat()
  const changeBy = (statistic: Change['statistic'], baseMs: number, estimates: Estimate[]) => {
    const shift = overLoads(estimates, loadSpread, alpha)
    const size = barFor(baseMs, settings.threshold, settings.floorMs)
    const doubt = Math.max(shift.margin - size * NOISY_PAIRS.overBars, 0)
    const proof = Math.min(doubt, shift.margin * NOISY_PAIRS.extraMargin, NOISY_PAIRS.maxProof)
    const judged = judge(shift, { size, proof }, loads.length)
    const headMs = baseMs + shiftAsMs(shift.size, baseMs)
    return toChange(baseMs, headMs, { ...judged, runsNeeded: null }, statistic)
  }
  const means = loads.map(ratioOfMeans)
  const byMean = changeBy('mean', mean(pairs.map(([ms]) => ms)), means)
  // A scope that is in only some frames is weighed in those, if they are the same ones on both sides.
  const having = loads.map((load) => load.filter(([base, head]) => base + head > 0))
  const isUneven = (load: Pair[]) =>
    load.filter((pair) => pair.includes(0)).length >= load.length * MAX_UNEVEN_SHARE
  if (having.some(isUneven)) return byMean
  const typicalMs = (median(having.flat().map(([ms]) => ms)) * having.flat().length) / pairs.length
  const typicals = having.map(typicalRatio)
  const typical = changeBy('typical turn', typicalMs, typicals)
  // Stalls land in the mean too, so it takes more to show that it has moved by itself.
  const { size, margin } = overLoads(means, loadSpread, alpha * MEAN_ALPHA_SHARE)
  const leastGap = Math.max(settings.threshold, Math.abs(typical.change ?? 0)) * LEAST_GAP_SHARE
  const isApart =
    Math.abs(size - overLoads(typicals, loadSpread, alpha).size) > margin &&
    Math.abs((byMean.change ?? Infinity) - (typical.change ?? 0)) > leastGap
  if (isApart && (byMean.verdict === 'slower' || typical.verdict !== 'slower')) return byMean
  if (byMean.verdict !== 'slower' || typical.verdict === 'slower') return typical
  // Stalls alone can't be the cause if the typical turn rose as well.
  const leastChange = byMean.interval?.[0] ?? 0
  const isBorneOut = leastChange > settings.threshold && (typical.change ?? 0) >= leastChange
  return isBorneOut ? byMean : { ...byMean, verdict: 'inconclusive' }
}
