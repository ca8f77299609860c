// What is said of the timers' self-check.

import type { AgentSettings } from '../page/agent/protocol.js'
import type { Diagnosis } from './timer-check.js'

/** How the user asks for a timer: that one, or with no argument, any. */
export type TimerOption = (kind?: string) => string

export const AS_FLAGS: TimerOption = (kind = '') => `--timer ${kind}`.trim()

/** All that is to be said of the self-check. `diagnosis` is null if it gave no answer. */
export function timerWarnings(
  diagnosis: Diagnosis | null,
  asked: AgentSettings['timer'],
  option: TimerOption,
): string[] {
  if (!diagnosis)
    return ["the timer's self-check couldn't be run, or took too long, so GPU times are unchecked"]
  const warnings = checkWarnings(diagnosis, asked, option)
  if (diagnosis.use !== 'sync' || asked === 'sync') return warnings
  const problem =
    diagnosis.verdict === 'unreliable'
      ? `its timer queries failed the self-check (${diagnosis.check.reasons[0]})`
      : 'it has no usable timer queries'
  const choice =
    asked === 'auto'
      ? `using the sync timer for WebGL in this browser, as ${problem}. Times are serialized wall-clock times`
      : `${option('query')} was asked for in this browser, but ${problem}`
  return [choice, ...warnings]
}

/** What `record` has to say when the sync timer failed the self-check, or the check was undecided. */
export function checkWarnings(
  { check, use }: Diagnosis,
  asked: AgentSettings['timer'],
  option: TimerOption = AS_FLAGS,
): string[] {
  const timer = asked === 'auto' ? use : asked
  const warnings: string[] = []
  if (check.syncVerdict === 'unreliable' && timer === 'sync') {
    const remedy = check.verdict === 'reliable' ? option('query') : 'another GPU or driver'
    warnings.push(
      `the sync timer failed the self-check in this browser: it doesn't wait for the GPU, so its WebGL times can't be trusted. Use ${remedy}`,
    )
  }
  if (check.syncVerdict === 'unreliable' && timer === 'query' && check.verdict === 'unreliable') {
    warnings.push(
      `both WebGL timers failed the self-check in this browser, so GPU times can't be trusted (${check.reasons[0]}). Using timer queries, which don't slow the page`,
    )
  }
  if (!check.isConclusive && asked === 'auto') {
    warnings.push(
      `the self-check's rounds kept disagreeing, so another run may choose another timer. For runs that will be compared, give ${option()}`,
    )
  }
  return warnings
}
