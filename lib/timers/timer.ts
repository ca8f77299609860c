import type { Fault } from '../model/faults.js'
import type { RecordingFacts } from '../model/recording.js'

export type TimerFacts = Pick<RecordingFacts, 'timer' | 'renderer' | 'resolutionNs' | 'verdict'>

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
  /** Whether a new unit would find nothing to be timed with. */
  isFull(): boolean
  /** Gives up on everything unanswered. */
  abandon(fault: Fault): void
}
