// From what `compare` recorded to its report.

import { hasFailed } from '../../analysis/diff/checks.js'
import { byContext } from '../../analysis/diff/contexts.js'
import { inPairsAt, verdictOn, worstPicture, worstVerdict } from '../../analysis/diff/moments.js'
import type { Run } from '../../analysis/diff/runs.js'
import type { DiffReport, MomentResult } from '../../analysis/diff/types.js'
import { cleanText } from '../../model/addresses.js'
import { sum } from '../../model/statistics.js'
import type { Comparison } from './compare.js'
import type { Load } from './load-both.js'
import { saidOf } from './moment-doubts.js'
import { factsOf, namedLoads, pairedRuns } from './moment-runs.js'
import { compareSides, type ComparisonOptions } from './compare-sides.js'

/** Throws for what would pass only because its scenes were not whole. */
export function liveReport(
  { moments, warnings, flaws }: Comparison,
  options: ComparisonOptions,
): DiffReport {
  const named = namedLoads(moments)
  const runsByMoment = named.map(pairedRuns)
  const [base, head] = (['base', 'head'] as const).map((name, index) => {
    const idle = moments.find((_, moment) => runsByMoment[moment][index].length === 0)
    if (idle) throw new Error(saidOf(idle, `${name} drew no whole frame in its turns`))
    const runs = runsByMoment.flatMap((sides) => sides[index])
    const facts = named.flatMap((each) => factsOf(each, name))
    const uncompared = [...new Set(facts.map(({ context }) => context))]
      .filter((label) => label && !runs.some(({ context }) => context === label))
      .map((label) => `${name}: the ${label} drew no whole frame in its turns, and is not compared`)
    const doubts = name === 'head' ? [...flaws, ...warnings] : []
    return { facts, runs, warnings: [...uncompared, ...doubts].map(cleanText) }
  })
  const diff = compareSides(base, head, options, inPairsAt(moments.length))
  const results = moments.map(({ atSeconds, loads, pictures }, index): MomentResult => {
    const contexts = [...new Set(runsByMoment[index].flat().map(({ context }) => context))]
    const [seenSeconds, verdict] = [secondsSeenIn(loads), verdictOn(diff, contexts)]
    return { atSeconds, seenSeconds, contexts, verdict, picture: pictures.result }
  })
  const { picture, atSeconds } = results[worstPicture(results.map(({ picture }) => picture))]
  const live = {
    loads: sum(moments.map(({ loads }) => loads.length)),
    frames: sum(runsByMoment.map(pairedFrames)),
    picture: atSeconds === null ? picture : { ...picture, atSeconds },
    moments: results,
  }
  const report = { ...diff, verdict: worstVerdict(results), live }
  if (flaws.length === 0 || hasFailed(report) || options.force) return report
  throw new Error(`${flaws.join('; ')}. To compare them anyway, add --force`)
}

/** In the context that has most. */
function pairedFrames(runs: [base: Run[], head: Run[]]): number {
  const framesOf = (side: Run[]) => sum(side.map(({ cpu }) => cpu!.whole.samples))
  const contexts = [...byContext(runs, ({ context }) => context).values()]
  return Math.max(...contexts.map((sides) => Math.min(...sides.map(framesOf))))
}

function secondsSeenIn(loads: Load[]): MomentResult['seenSeconds'] {
  const seconds = loads.flatMap(({ seenMs }) => seenMs ?? []).map((ms) => Math.round(ms) / 1000)
  return seconds.length > 0 ? [Math.min(...seconds), Math.max(...seconds)] : null
}
