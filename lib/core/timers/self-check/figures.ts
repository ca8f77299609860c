/** What the self-check measured. A figure is null if it could not be. */
export interface TimerFigures {
  /** Timer time over wall-clock time, for the same work. 1 is right. */
  scale: number | null
  /** How the timer grows with four times the work, over how the wall clock does. 1 is right. */
  growth: number | null
  /** The part of the time that went to the scope that did 75% of the work. */
  attribution: number | null
  /** The part of the time that went to two empty scopes beside the work. */
  emptyShare: number | null
  /** The largest step that divides every result. */
  resolutionNs: number | null
  /** GPU time that one scope boundary adds between draws. */
  switchCostNs: number | null
  /** Whether the timer runs on while the GPU waits for commands. */
  countsIdle: boolean | null
  /** The part of the work on another target that the sync timer waited for. 1 is right. */
  syncWaitShare: number | null
}
