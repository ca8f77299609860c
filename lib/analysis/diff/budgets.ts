// Checks the head's scopes against fixed limits, for `diff --budget`.

import { median } from '../../model/statistics.js'
import { spelling } from '../scope-details.js'
import type { Run, ScopeTimes } from './runs.js'
import type { Budget, BudgetResult } from './types.js'

/**
 * A result for each context that has the budget's scope: the median of its runs' medians. A former
 * path stands for all the rows that had it, even if one of them has it still.
 */
export function checkBudget(budget: Budget, head: Run[]): BudgetResult[] {
  const wanted = spelling(budget.path)
  const timesMs = new Map<string | null, number[]>()
  const matching = (scopes: Map<string, ScopeTimes> | undefined) =>
    [...(scopes?.values() ?? [])].filter(({ path }) => spelling(path.join('>')) === wanted)
  for (const { context, scopes, former } of head) {
    const formerly = matching(former)
    for (const { medianMs } of formerly.length > 0 ? formerly : matching(scopes)) {
      if (!timesMs.has(context)) timesMs.set(context, [])
      timesMs.get(context)!.push(medianMs)
    }
  }
  return [...timesMs].map(([context, values]) => {
    const headMs = median(values)
    return { ...budget, context, headMs, isBroken: headMs > budget.limitMs }
  })
}
