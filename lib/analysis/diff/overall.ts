// The verdict on the GPU's times as a whole.

import { sum } from '../../model/statistics.js'
import { INHERITED_SHARE, SMALL_SCOPE_SHARE } from '../thresholds.js'
import type { DiffSettings, ScopeChange, TotalChange, Verdict } from './types.js'

export function overall(
  totals: TotalChange[],
  scopes: ScopeChange[],
  settings: DiffSettings,
): Verdict {
  const rows = [...totals, ...scopes.filter((scope) => !hasInheritedWork(scope, scopes, totals))]
  if (rows.some(({ verdict }) => verdict === 'slower')) return 'slower'
  const sumMs = (changes: { changeMs: number }[]) => sum(changes.map(({ changeMs }) => changeMs))
  const isAnyFaster = rows.some(({ verdict }) => verdict === 'faster')
  if (isAnyFaster && sumMs(totals) < 0) {
    const gains = scopes.filter(({ verdict }) => verdict === 'faster')
    const doubts = scopes.filter((row) => row.verdict === 'inconclusive' && row.changeMs > 0)
    const isTotalFaster = totals.some(({ verdict }) => verdict === 'faster')
    if (isTotalFaster || sumMs([...gains, ...doubts]) < 0) return 'faster'
  }
  if (openRows(totals, scopes).length > 0) return 'inconclusive'
  if (totals.some((total) => mayHideSlowdown(total, settings))) return 'inconclusive'
  return isAnyFaster ? 'faster' : 'same'
}

/** Whatever comes first in a frame or a pass pays for its start, so work that goes leaves some of its time behind. */
function hasInheritedWork(
  scope: ScopeChange,
  scopes: ScopeChange[],
  totals: TotalChange[],
): boolean {
  if (scope.verdict !== 'slower') return false
  const changeMsOf = (wanted: ScopeChange['verdict']) =>
    sum(
      scopes.map((each) =>
        each.context === scope.context && each.verdict === wanted ? each.changeMs : 0,
      ),
    )
  const goneMs = -changeMsOf('removed') - changeMsOf('added')
  const total = totals.find(({ context }) => context === scope.context)
  return total?.verdict === 'faster' && changeMsOf('slower') < goneMs * INHERITED_SHARE
}

export function isSmall({ context, baseMs, headMs }: ScopeChange, totals: TotalChange[]): boolean {
  const total = totals.find((each) => each.context === context)!
  const largerMs = (...timesMs: (number | null)[]) => Math.max(...timesMs.map((ms) => ms ?? 0))
  return largerMs(baseMs, headMs) < largerMs(total.baseMs, total.headMs) * SMALL_SCOPE_SHARE
}

/** Those that are inconclusive, and large enough for that to matter. */
export function openRows(
  totals: TotalChange[],
  scopes: ScopeChange[],
): (TotalChange | ScopeChange)[] {
  const rows = [...totals, ...scopes.filter((scope) => !isSmall(scope, totals))]
  return rows.filter(({ verdict }) => verdict === 'inconclusive')
}

/** Whether the drift that was taken out leaves room for everything to be slower by twice the threshold. */
export function mayHideSlowdown({ shared }: TotalChange, { threshold }: DiffSettings): boolean {
  return shared !== null && shared.isDrift && shared.interval[1] > 2 * threshold
}
