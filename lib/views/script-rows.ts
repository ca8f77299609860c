// Where the main thread's time goes, in words.

import type { Report } from '../analysis/report-types.js'
import { sum } from '../model/statistics.js'
import { formatMs } from './numbers.js'
import { formatCodeLine } from './scope-info-text.js'

export const SCRIPT_TITLE = 'The main thread, in the average frame and the gap before it'
/** A main thread that fills less of the interval needs no list, and nor does a row with less of its time. */
const LEAST_SHARE = { ofInterval: 0.3, ofThread: 0.03 }

export interface ScriptRow {
  name: string
  amount: string
  /** Of all its time. */
  share: number
  place: string | null
}

export function scriptRows(
  { script, pace, frameIntervalMs }: Report,
  isWhole: boolean = false,
): ScriptRow[] {
  const allMs = sum((script ?? []).map(({ ms }) => ms))
  const intervalMs = pace?.intervalMs ?? frameIntervalMs?.median ?? 0
  if (!script || (!isWhole && pace?.limit !== 'cpu' && allMs < intervalMs * LEAST_SHARE.ofInterval))
    return []
  return script
    .filter(({ ms }) => isWhole || ms >= allMs * LEAST_SHARE.ofThread)
    .map(({ name, ms, stack: [at] }) => ({
      name,
      amount: `${formatMs(ms)} ms`,
      share: ms / allMs,
      place: at ? formatCodeLine(at) : null,
    }))
}
