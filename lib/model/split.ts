// How a frame's GPU time is shared among its scopes, where replays found that and not the timer.

export const MAX_SPLIT_SCOPES = 5000

export interface ReplaySplit {
  /** Why the timer's split isn't used, as a clause. */
  reason: string
  /** Each one's own time in a replay. */
  scopes: { path: string[]; ms: number }[]
  /** What is left with all of them left out: uploads, and the calls that set state. */
  restMs: number
  /** Set if the timer also counted the GPU's waits for commands: the part of a frame's total that was work. */
  busyShare?: number
}

/** What a draw costs the GPU and its driver, whatever it draws. */
export interface DrawCost {
  /** An unaltered replay. */
  frameMs: number
  msPerDraw: number
}
