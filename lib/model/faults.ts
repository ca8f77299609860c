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
  reason: 'the GPU timer was disturbed (a disjoint event)',
}
export const CONTEXT_LOST: Fault = { countedAs: 'contextLost', reason: 'the GPU context was lost' }
export const OVERFLOW: Fault = {
  countedAs: 'overflow',
  reason: 'too many timings were waiting for the GPU; use fewer scopes or a lower `level`',
}
export const IMPOSSIBLE: Fault = {
  countedAs: 'invalid',
  reason: 'the driver gave an impossible time',
}
export const NO_TIMESTAMPS: Fault = {
  countedAs: 'invalid',
  reason: 'a pass got no timestamps, as happens when its submission fails',
}
export const TIMER_TAKEN: Fault = {
  countedAs: 'invalid',
  reason: 'other code used a timer query on this context',
}
export const MULTIVIEW: Fault = {
  countedAs: 'invalid',
  reason: 'timer queries must stop for multiview draws; use the sync timer',
}
export const UNANSWERED: Fault = {
  countedAs: 'invalid',
  reason: 'the GPU did not answer for 10 s',
}
export const UNMEASURABLE: Fault = {
  countedAs: 'invalid',
  reason:
    "their passes were empty, submitted too late, or had half of the app's own timestampWrites",
}
export const DISPOSED: Fault = { countedAs: 'invalid', reason: 'the profiler was disposed' }
export const NEVER_ENDED: Fault = { countedAs: 'invalid', reason: 'endFrame() was not called' }
export const SEARCHED: Fault = {
  countedAs: 'invalid',
  reason: "the page was slowed for a moment, by the search for a context's engine",
}
