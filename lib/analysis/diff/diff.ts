// Compares two sets of runs, from each scope's change up to the verdict on the whole.

import { mean, sum } from '../../model/statistics.js'
import { ALPHA } from '../thresholds.js'
import { ACROSS_RUNS } from './across-runs.js'
import { byContext } from './contexts.js'
import type { Method } from './method.js'
import { overall } from './overall.js'
import { pathKey, type Run } from './runs.js'
import type { Change, Diff, DiffSettings, ScopeChange, TotalChange } from './types.js'

/** Each path is weighed in every run, so runs that share few paths cost far more than their size. */
const MAX_ABSENCES = 2_000_000
const ABSENCES_PER_PRESENCE = 10

/** Compares each context's scopes by path. Each side needs at least one run. */
export function diffRuns(
  base: Run[],
  head: Run[],
  settings: DiffSettings,
  method: Method = ACROSS_RUNS,
): Diff {
  const groups = byContext([base, head], ({ context }) => context)
  const contexts = [...groups].map(([context, runs]) => {
    const [basePaths, headPaths] = runs.map(pathsOf)
    const common = [...basePaths.keys()].filter((key) => headPaths.has(key))
    return { context, runs, common, paths: new Map([...basePaths, ...headPaths]) }
  })
  refuseIfTooSparse(contexts)
  // Bonferroni: the chance that any interval misses is ALPHA, however many scopes there are. One that
  // never reaches the floor can raise no alarm.
  const weighed = contexts.flatMap(({ runs, common }) => {
    const all = runs.flat()
    return common.filter((key) =>
      all.some(({ scopes }) => (scopes.get(key)?.selfMs.mean ?? 0) >= settings.floorMs),
    )
  })
  const alpha = ALPHA / Math.max(1, weighed.length)

  const totals: TotalChange[] = []
  const scopes: ScopeChange[] = []
  for (const { context, runs, common, paths } of contexts) {
    const isOnBothSides = runs.every((side) => side.length > 0)
    const main = isOnBothSides ? method.compareGpu(runs, common, settings, alpha) : null
    const own = [...paths].map(([key, path]): ScopeChange => ({
      path,
      context,
      ...(main?.scopes.get(key) ?? oneSided(runs, [key])),
    }))
    excuseAbsorbedTime(own, settings)
    for (const scope of own) scopes.push(scope)
    totals.push({
      context,
      baseRuns: runs[0].length,
      headRuns: runs[1].length,
      ...(main?.total ?? oneSided(runs, [...paths.keys()])),
      shared: main?.shared ?? null,
    })
  }
  scopes.sort((a, b) => Math.abs(b.changeMs) - Math.abs(a.changeMs))
  return { verdict: overall(totals, scopes, settings), ...settings, totals, scopes }
}

function refuseIfTooSparse(contexts: { runs: Run[][]; paths: Map<string, string[]> }[]): void {
  const pairs = sum(contexts.map(({ runs, paths }) => runs.flat().length * paths.size))
  const presences = sum(
    contexts.flatMap(({ runs }) => runs.flat().map(({ scopes }) => scopes.size)),
  )
  const limit = MAX_ABSENCES + presences * ABSENCES_PER_PRESENCE
  if (pairs - presences <= limit) return
  throw new Error(
    `the runs have too few scopes in common: a scope is missing from a run ${(pairs - presences).toLocaleString('en-US')} times, ` +
      `over the limit of ${limit.toLocaleString('en-US')} for an input of this size. Compare runs of one scene at a time`,
  )
}

function pathsOf(runs: Run[]): Map<string, string[]> {
  return new Map(runs.flatMap((run) => [...run.scopes].map(([key, { path }]) => [key, path])))
}

/** The sum of scopes that only one side has. */
function oneSided(runs: [Run[], Run[]], keys: string[]): Change {
  const [baseMs, headMs] = runs.map((side) =>
    side.some((run) => keys.some((key) => run.scopes.has(key)))
      ? mean(
          side.map((run) =>
            sum(keys.map((key) => run.scopes.get(key)?.selfMs['faster half'] ?? 0)),
          ),
        )
      : null,
  )
  return {
    baseMs,
    headMs,
    change: null,
    interval: null,
    changeMs: (headMs ?? 0) - (baseMs ?? 0),
    verdict: baseMs === null ? 'added' : 'removed',
    statistic: 'faster half',
    runsNeeded: null,
  }
}

/** Deleting only a scope's push and pop moves its time into its parent, and slows nothing. */
function excuseAbsorbedTime(scopes: ScopeChange[], { threshold, floorMs }: DiffSettings): void {
  // The nearest parent that each removed scope still has. Parents come first in `scopes`.
  const heirs = new Map<string, string>()
  const freedMs = new Map<string, number>()
  for (const { path, baseMs, verdict } of scopes) {
    if (verdict !== 'removed') continue
    const parent = pathKey(path.slice(0, -1))
    const heir = heirs.get(parent) ?? parent
    heirs.set(pathKey(path), heir)
    freedMs.set(heir, (freedMs.get(heir) ?? 0) + baseMs!)
  }
  for (const scope of scopes) {
    const absorbedMs = scope.verdict === 'slower' && freedMs.get(pathKey(scope.path))
    if (!absorbedMs) continue
    const allowedMs = Math.max((scope.baseMs! + absorbedMs) * threshold, floorMs)
    if (scope.changeMs - absorbedMs <= allowedMs) scope.verdict = 'inconclusive'
  }
}
