// What makes a comparison fail.

import type { Run } from './runs.js'
import type { Check, DiffReport } from './types.js'

/** Those of `checks` that fail. A scope that only one side has counts through its parent. */
export function failedChecks(
  checks: Check[],
  { verdict, cpu, counts, memory }: Pick<DiffReport, 'verdict' | 'cpu' | 'counts' | 'memory'>,
): Check[] {
  const fails: Record<Check, boolean> = {
    gpu: verdict === 'slower',
    cpu: cpu.some((change) => change.verdict === 'slower'),
    counts: counts.some(
      ({ verdict, path }) => verdict === 'more' || (verdict === 'added' && path.length === 1),
    ),
    memory: memory.some((change) => change.verdict === 'more'),
  }
  return [...new Set(checks)].filter((check) => fails[check])
}

/** Throws for a check that could never fail on these runs. */
export function refuseBlindChecks(checks: Check[], sides: Record<string, Run[]>): void {
  const knows: Record<Check, (run: Run) => unknown> = {
    gpu: () => true,
    cpu: ({ cpu }) => cpu,
    counts: ({ countNames }) => countNames.length > 0,
    memory: ({ memory }) => memory,
  }
  for (const check of checks) {
    const [name] = Object.entries(sides).find(([, runs]) => !runs.every(knows[check])) ?? []
    if (!name) continue
    throw new Error(
      `--fail-on: ${name} was recorded without ${check === 'cpu' ? 'CPU times of frames' : check}. Record it with record or instrument() of this version`,
    )
  }
}

export function hasFailed({ failed, budgets, amountBudgets }: DiffReport): boolean {
  return failed.length > 0 || [...budgets, ...amountBudgets].some(({ isBroken }) => isBroken)
}
