import type { Fault } from '../../model/faults.js'
import type { RecordingFacts } from '../../model/recording.js'
import type { Spans } from '../../model/spans.js'

export type TimerFacts = Pick<
  RecordingFacts,
  'timer' | 'renderer' | 'resolutionNs' | 'verdict' | 'syncVerdict' | 'unmeasured'
> & {
  /** Its scopes can overlap in time. This becomes `Recording.overlaps`, and is not saved. */
  overlaps?: boolean
}

/** What is known about when one tree ran. All times are on the CPU's clock. */
export class TreeBounds {
  issuedNs = 0
  /** The earliest start at which none of its work precedes its issue. */
  earliestNs = 0
  /** The latest start at which none of its work ends after its result was seen. */
  latestNs = 0
  widthNs = 0
  /** GPU time measured since the previous tree; NaN if unknown. */
  gapNs = 0
}

/**
 * Gives GPU times to the marks of one recording. A timer is built around a `Marks` queue, and
 * writes `gpuNs` and `seenMs`, or a fault, on each mark that it is asked to time.
 * @internal
 */
export interface Timer {
  readonly facts: TimerFacts
  /** Ends the running interval, and starts the one that belongs to `mark`. */
  cut(mark: number): void
  /** Ends the running interval for good, at the newest mark. */
  finish(): void
  /** Takes the results that have arrived, never waiting. Returns the first mark still unanswered. */
  collect(): number
  /** Whether any interval that has ended is still unanswered. */
  isWaiting(): boolean
  /** Whether a new tree would find nothing to be timed with. */
  isFull(): boolean
  /** Gives up on everything unanswered. */
  abandon(fault: Fault): void
  /**
   * For a timer whose times are not intervals in a row: rewrites the tree that has just been put at
   * the end of `spans`, and its bounds. It may take out rows, or all of them.
   * Returns the fault if that drops the tree.
   */
  refine?(spans: Spans, root: number, open: number, bounds: TreeBounds): Fault | null
}
