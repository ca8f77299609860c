import type { AppSlot } from './timestamp-reader.js'

export const enum State {
  Encoded,
  Submitted,
  Measured,
  /** It ran, and has no time. */
  Unmeasured,
  /** It never ran, or was merged into the copy before it. */
  Gone,
}

/** A pass or a copy, and the mark of its scope. */
export class Work {
  state = State.Encoded
  /** -1 for a copy, and for a pass that can't be timed. */
  slot = -1
  /** Set if its pair comes from the app's own query set. */
  borrowedFrom: AppSlot | undefined
  /** False for as long as the pass is known to be empty. */
  mayHaveDrawn = false
  beginNs = 0
  endNs = 0
  /** The part of it that nothing which finished earlier covers. */
  addedNs = 0
  /** Its place in the order of finishing. */
  rank = 0
  submittedMs = 0
  seenMs = Infinity
  /** The passes on either side of a copy. */
  neighbours: Work[] = []
  readonly encodedMs = performance.now()

  constructor(
    readonly mark: number,
    public name: string,
    readonly isCopy: boolean,
  ) {}

  /** It will never run. */
  discard(): void {
    this.state = State.Gone
  }
}
