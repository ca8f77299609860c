// Chooses the scopes that a comparison's table shows.

import { isSmall } from '../../analysis/diff/overall.js'
import type { DiffReport, LocatedChange } from '../../analysis/diff/types.js'
import { plural } from './words.js'

/** `shown` has the regressions first, so that they are never among the rows cut. */
export function foldScopes(
  { scopes, totals, floorMs }: DiffReport,
  unchangedShown: number,
): { shown: LocatedChange[]; folded: LocatedChange[] } {
  const matters = (scope: LocatedChange) =>
    scope.verdict === 'inconclusive'
      ? !isSmall(scope, totals)
      : scope.verdict !== 'same' && Math.abs(scope.changeMs) >= floorMs
  const unchanged = scopes
    .filter((scope) => scope.verdict === 'same' && !isSmall(scope, totals))
    .sort((a, b) => b.headMs! - a.headMs!)
  const shown = new Set([
    ...scopes.filter(({ verdict }) => verdict === 'slower'),
    ...scopes.filter((scope) => scope.verdict === 'faster' || matters(scope)),
    ...unchanged.slice(0, unchangedShown),
  ])
  return { shown: [...shown], folded: scopes.filter((scope) => !shown.has(scope)) }
}

export function foldedWords(folded: LocatedChange[]): string {
  const count = (...verdicts: LocatedChange['verdict'][]) =>
    folded.filter(({ verdict }) => verdicts.includes(verdict)).length
  const [same, open, oneSided] = [count('same'), count('inconclusive'), count('added', 'removed')]
  return [
    same && plural(same, 'unchanged scope'),
    open && plural(open, 'small, inconclusive scope'),
    oneSided && `${plural(oneSided, 'tiny scope')} on one side only`,
  ]
    .filter(Boolean)
    .join('; ')
}
