// Checks the head's counts and memory against fixed limits, for `diff --budget`.

import type { CountName } from '../../model/counters.js'
import { TRAFFIC_NAMES, type TrafficName } from '../../model/fixes.js'
import { mostRecordedBytes } from '../../model/memory.js'
import { trafficByPath } from '../fixes/report-fixes.js'
import { spelling } from '../scope-details.js'
import type { Run } from './runs.js'
import type { AmountBudget, AmountBudgetResult } from './types.js'

/** A result for each context that has the budget's scope, from the worst frame of any run. */
export function checkAmountBudget(budget: AmountBudget, head: Run[]): AmountBudgetResult[] {
  const { path, count } = budget
  if (isTraffic(count) && !head.some(({ traffic }) => traffic)) {
    throw new Error(
      `--budget: head has no ${count}. They are counted on a frozen frame, so record it without --no-fixes, and see its notes`,
    )
  }
  const mostByContext = new Map<string | null, number>()
  for (const run of head) {
    for (const amount of isTraffic(count)
      ? trafficIn(run, path!, count)
      : amountsIn(run, path, count)) {
      mostByContext.set(run.context, Math.max(mostByContext.get(run.context) ?? 0, amount))
    }
  }
  return [...mostByContext].map(([context, head]) => ({
    ...budget,
    context,
    head,
    isBroken: head > budget.limit,
  }))
}

/** Throws for what is unknown, which would otherwise pass for ever. */
function amountsIn(
  { memory, counts, countNames }: Run,
  path: string | null,
  count: CountName | 'memory',
): number[] {
  if (count === 'memory' ? !memory : !countNames.includes(count)) {
    throw new Error(
      `--budget: head was recorded without ${count}. Record it with record or instrument() of this version`,
    )
  }
  if (count === 'memory') return [mostRecordedBytes(memory!)]
  const scopes = counts.filter((scope) => spelling(scope.path.join('>')) === spelling(path!))
  if (scopes.every((scope) => scope.counts[count]))
    return scopes.map((scope) => scope.counts[count]!.max)
  throw new Error(
    `--budget: the ${count} of '${path}' are unknown, as it has indirect draws, or pipelines or bundles older than the profiler`,
  )
}

export function isTraffic(count: AmountBudget['count']): count is TrafficName {
  return TRAFFIC_NAMES.some((name) => name === count)
}

/** Only the last of several runs has its frame frozen. */
function trafficIn({ traffic = [] }: Run, path: string, name: TrafficName): number[] {
  return [...trafficByPath(traffic)].flatMap(([key, each]) => {
    if (spelling(JSON.parse(key).join('>')) !== spelling(path)) return []
    if (each[name] === null)
      throw new Error(`--budget: the ${name} of '${path}' couldn't be counted`)
    return each[name]
  })
}
