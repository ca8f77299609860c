// What `diff` and `compare` share: from two sides' runs to their report.

import { ACROSS_RUNS } from '../../analysis/diff/across-runs.js'
import { checkAmountBudget } from '../../analysis/diff/amount-budgets.js'
import { diffCounts, diffMemory } from '../../analysis/diff/amounts.js'
import { checkBudget } from '../../analysis/diff/budgets.js'
import { failedChecks, refuseBlindChecks } from '../../analysis/diff/checks.js'
import { canvasWarnings, whyNotComparable } from '../../analysis/diff/comparable.js'
import { diffCpu } from '../../analysis/diff/cpu.js'
import { diffRuns } from '../../analysis/diff/diff.js'
import { followEdits } from '../../analysis/diff/edits.js'
import type { Method } from '../../analysis/diff/method.js'
import { locate } from '../../analysis/diff/locate.js'
import type { Run } from '../../analysis/diff/runs.js'
import type { AmountBudget, Budget, Check, DiffReport } from '../../analysis/diff/types.js'
import type { RecordingFacts } from '../../model/recording.js'
import { sum } from '../../model/statistics.js'
import { counted } from '../../views/numbers.js'

const MAX_PATHS_LISTED = 8

/** It may read both ways: a scope can be called `frame:draws`. */
export interface GivenBudget {
  time?: Budget
  amount?: AmountBudget
}

export interface ComparisonOptions {
  threshold: number
  floor: number
  failOn: Check[]
  budget?: GivenBudget[]
  force?: boolean
}

export interface Side {
  /** One for each recording that is compared. Null if it has none. */
  facts: (RecordingFacts | null)[]
  runs: Run[]
  warnings: string[]
}

/** Throws if they can't be compared as the options ask. */
export function compareSides(
  base: Side,
  head: Side,
  options: ComparisonOptions,
  method: Method = ACROSS_RUNS,
): DiffReport {
  const obstacles = whyNotComparable(base.facts, head.facts)
  const { failOn } = options
  const [timeBudgets, amountBudgets] = sortBudgets(options.budget ?? [], head.runs)
  // Counts and memory are the same on any renderer.
  const checksTimes = failOn.includes('gpu') || failOn.includes('cpu') || timeBudgets.length > 0
  if (obstacles.length > 0 && checksTimes && !options.force) {
    throw new Error(`${obstacles.join('; ')}. To compare them anyway, add --force`)
  }
  const headContexts = new Set(head.runs.map(({ context }) => context))
  if (!base.runs.some(({ context }) => headContexts.has(context))) {
    const list = ({ runs }: Side) =>
      [...new Set(runs.map(({ context }) => context ?? 'a single one'))].join(', ')
    throw new Error(
      `no graphics context is on both sides: base has ${list(base)}; head has ${list(head)}`,
    )
  }

  refuseBlindChecks(failOn, { base: base.runs, head: head.runs })

  const settings = { threshold: options.threshold / 100, floorMs: options.floor }
  const matched = followEdits(base.runs, head.runs)
  const diff = diffRuns(matched, head.runs, settings, method)
  const cpu = diffCpu(base.runs, head.runs, settings, method)
  const counts = diffCounts(matched, head.runs, settings.threshold)
  const memory = diffMemory(base.runs, head.runs, settings.threshold)
  const checksMemory =
    failOn.includes('memory') ||
    amountBudgets.some(({ count }) => count === 'memory') ||
    memory.some(({ verdict }) => verdict !== 'same')
  return {
    ...diff,
    scopes: locate(diff.scopes, matched, head.runs),
    cpu,
    live: null,
    budgets: timeBudgets.flatMap((budget) => checkOrExplain(checkBudget, budget, head.runs)),
    counts,
    memory,
    amountBudgets: amountBudgets.flatMap((budget) =>
      checkOrExplain(checkAmountBudget, budget, head.runs),
    ),
    checks: failOn,
    failed: failedChecks(failOn, { ...diff, cpu, counts, memory }),
    warnings: [
      ...obstacles,
      ...canvasWarnings(base.runs, head.runs),
      ...lossWarnings('base', base),
      ...lossWarnings('head', head),
      ...(checksMemory ? partialWarnings({ base, head }) : []),
    ],
  }
}

function lossWarnings(name: string, side: Side): string[] {
  const total = (count: (facts: RecordingFacts) => number) =>
    sum(side.facts.map((facts) => (facts ? count(facts) : 0)))
  const dropped = total((facts) => sum(Object.values(facts.dropped)))
  const cut = total((facts) => facts.cutScopes)
  return [
    ...side.warnings,
    ...(dropped > 0 ? [`${name}: lost ${counted(dropped, 'frame')} to bad timings`] : []),
    ...(cut > 0 ? [`${name}: lost ${counted(cut, 'scope')} to a size limit`] : []),
  ]
}

function partialWarnings(sides: Record<string, Side>): string[] {
  return Object.entries(sides)
    .filter(([, { runs }]) => runs.some(({ memory }) => memory?.isPartial))
    .map(
      ([name]) =>
        `${name}: its memory is partial, as the profiler attached late. It may really use more`,
    )
}

/** One that reads both ways is a time only if a scope has that very name. */
function sortBudgets(given: GivenBudget[], head: Run[]): [Budget[], AmountBudget[]] {
  const isTime = ({ time, amount }: GivenBudget) =>
    !amount || (time && checkBudget(time, head).length > 0)
  return [
    given.filter(isTime).map(({ time }) => time!),
    given.filter((each) => !isTime(each)).map(({ amount }) => amount!),
  ]
}

/** A budget that matched nothing would pass for ever. */
function checkOrExplain<Given extends Budget | AmountBudget, Result>(
  check: (budget: Given, head: Run[]) => Result[],
  budget: Given,
  head: Run[],
): Result[] {
  const results = check(budget, head)
  if (results.length > 0) return results
  const paths = new Set(
    head.flatMap(({ scopes }) => [...scopes.values()].map(({ path }) => path.join('>'))),
  )
  const lastName = budget.path!.split('>').at(-1)!.trim().toLowerCase()
  const alike = [...paths].filter((path) => path.toLowerCase().endsWith(lastName))
  const listed = (alike.length > 0 ? alike : [...paths]).slice(0, MAX_PATHS_LISTED)
  throw new Error(
    `--budget: head has no scope '${budget.path}'. Its paths include '${listed.join("', '")}'`,
  )
}
