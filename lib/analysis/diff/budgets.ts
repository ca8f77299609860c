// Checks the head's scopes against fixed limits, for `diff --budget`.

import { median } from '../../model/statistics.js'
import { spelling } from '../scope-details.js'
import type { Run } from './runs.js'
import type { Budget, BudgetResult } from './types.js'

/** A result for each context that has the budget's scope: the median of its runs' medians. */
export function checkBudget(budget: Budget, head: Run[]): BudgetResult[] {
  const wanted = spelling(budget.path)
  const timesMs = new Map<string | null, number[]>()
  for (const { context, scopes } of head) {
    for (const { path, medianMs } of scopes.values()) {
      if (spelling(path.join('>')) !== wanted) continue
      if (!timesMs.has(context)) timesMs.set(context, [])
      timesMs.get(context)!.push(medianMs)
    }
  }
  return [...timesMs].map(([context, values]) => {
    const headMs = median(values)
    return { ...budget, context, headMs, isBroken: headMs > budget.limitMs }
  })
}
