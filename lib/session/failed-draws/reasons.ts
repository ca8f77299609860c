// Pairs the draws that were seen to fail with the browser's messages, which name a call and no more.

import type { Diagnosis, SeenFailure } from '../../model/failed-draws.js'
import type { LoggedError } from './logged-errors.js'

/** How the browser words each thing that can be diagnosed. */
const WORDING: Record<Diagnosis['kind'], RegExp> = {
  framebuffer: /framebuffer (is )?(incomplete|not complete)/i,
  program: /no valid shader program|program (is |has )?not|program must be bound/i,
  attribute: /no buffer is bound to enabled attribute|enabled vertex array has no buffer/i,
  indices: /element.array.buffer bound/i,
  feedback: /feedback loop formed/i,
  samplers: /different types use the same sampler/i,
}
/** What was logged before so many others may have stopped since. */
const RECENT_MESSAGES = 16
const MAX_CANDIDATES = 3

/** The reason for one of `all`, which are the failures of every context that shares the `log`. */
export function reasonFor(
  failure: SeenFailure,
  all: SeenFailure[],
  log: LoggedError[],
): string | null {
  const { diagnosis } = failure
  const recent = reasonsIn(log.slice(-RECENT_MESSAGES), failure)
  if (!diagnosis) {
    const reasons = recent.length > 0 ? recent : reasonsIn(log, failure)
    if (reasons.length === 0) return null
    // A reason may be that of a like failure, whose messages used up the browser's limit.
    const rivals = all.filter((other) => !other.diagnosis && isSameCall(other, failure))
    const isSure = recent.length === 1 && rivals.length === 1
    return `${isSure ? '' : 'probably '}${reasons.slice(0, MAX_CANDIDATES).join(', or ')}`
  }
  // A framebuffer can be incomplete in many ways, so the message must be the only one that fits.
  const reasons = reasonsIn(log, failure)
  const isAlone = all.every(
    (other) =>
      other.diagnosis?.kind !== diagnosis.kind || other.diagnosis.words === diagnosis.words,
  )
  const isSure = diagnosis.kind === 'framebuffer' ? isAlone && recent.length > 0 : true
  return isSure && reasons.length === 1 ? reasons[0] : diagnosis.words
}

/** The messages about draws that none of `failures` accounts for, in groups of equal ones. */
export function unclaimedDraws(failures: SeenFailure[], log: LoggedError[]): LoggedError[][] {
  // A draw may be wrong in two ways, and the browser tell of the one that we didn't find.
  const unworded = new Set(failures.filter((failure) => reasonsIn(log, failure).length === 0))
  const claims = (failure: SeenFailure, logged: LoggedError) =>
    unworded.has(failure) ? isSameCall(logged, failure) : fits(logged, failure)
  const groups = new Map<string, LoggedError[]>()
  for (const logged of log) {
    const isDraw = /^(multiD|d)raw(Range)?(Arrays|Elements)/.test(logged.call ?? '')
    if (!isDraw || failures.some((failure) => claims(failure, logged))) continue
    const key = JSON.stringify([logged.call, logged.reason, logged.callers])
    groups.set(key, [...(groups.get(key) ?? []), logged])
  }
  return [...groups.values()]
}

function reasonsIn(log: LoggedError[], failure: SeenFailure): string[] {
  return [...new Set(log.filter((logged) => fits(logged, failure)).map(({ reason }) => reason))]
}

function fits(logged: LoggedError, failure: SeenFailure): boolean {
  const kinds = Object.keys(WORDING) as Diagnosis['kind'][]
  const kind = kinds.find((each) => WORDING[each].test(logged.reason))
  return isSameCall(logged, failure) && kind === failure.diagnosis?.kind
}

/** The browser gives an extension's call another ending. */
function isSameCall(a: Pick<LoggedError, 'call' | 'error'>, b: SeenFailure): boolean {
  const plain = (call: string) => call.replace(/(ANGLE|WEBGL|EXT)$/, '')
  return a.error === b.error && (!a.call || plain(a.call) === plain(b.call))
}
