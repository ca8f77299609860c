import type { Dropped } from './recording.js'

/**
 * Why an interval has no usable time.
 * @internal
 */
export interface Fault {
  countedAs: keyof Dropped
  reason: string
}

export const DISJOINT: Fault = {
  countedAs: 'disjoint',
  reason: 'the timer had a disjoint event',
}
export const CONTEXT_LOST: Fault = { countedAs: 'contextLost', reason: 'the GPU context was lost' }
export const OVERFLOW: Fault = {
  countedAs: 'overflow',
  reason: 'too many scopes were waiting for the GPU',
}
export const IMPOSSIBLE: Fault = {
  countedAs: 'invalid',
  reason: 'the driver gave an impossible time',
}
export const TIMER_TAKEN: Fault = {
  countedAs: 'invalid',
  reason: 'another timer query was running on this context',
}
export const UNANSWERED: Fault = {
  countedAs: 'invalid',
  reason: 'the GPU did not answer for 10 s',
}
export const UNMEASURABLE: Fault = {
  countedAs: 'invalid',
  reason: "the app's own timestampWrites left no pass to measure",
}
export const DISPOSED: Fault = { countedAs: 'invalid', reason: 'the profiler was disposed' }
export const NEVER_ENDED: Fault = { countedAs: 'invalid', reason: 'endFrame() was not called' }
