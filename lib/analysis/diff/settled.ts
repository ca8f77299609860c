// When `compare` may stop before its time is up.

import { diffCpu } from './cpu.js'
import { diffRuns } from './diff.js'
import { followEdits } from './edits.js'
import { inPairs, type Caution } from './in-pairs.js'
import { openRows } from './overall.js'
import type { Run } from './runs.js'
import type { Check, DiffSettings } from './types.js'

/**
 * Each look at the figures is another chance of a false alarm. So an early one gets a small share of
 * the allowance, which leaves that of the last look nearly whole. It has seen few loads, too.
 */
const EARLY_LOOK: Caution = { alphaShare: 0.1, spreadFactor: 2 }

export function isSettled(
  base: Run[],
  head: Run[],
  settings: DiffSettings,
  checks: Check[],
): boolean {
  const method = inPairs(EARLY_LOOK)
  const { totals, scopes } = diffRuns(followEdits(base, head), head, settings, method)
  const cpu = checks.includes('cpu') ? diffCpu(base, head, settings, method) : []
  // The check fails whatever else is true.
  if (
    [...(checks.includes('gpu') ? scopes : []), ...cpu].some(({ verdict }) => verdict === 'slower')
  )
    return true
  const open = [
    ...openRows(totals, scopes),
    ...cpu.filter(({ verdict }) => verdict === 'inconclusive'),
  ]
  return open.length === 0
}
