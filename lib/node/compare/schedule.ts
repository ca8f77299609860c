// Shares a comparison's time out between loads. Pure, so that every case can be tested exactly.

/** One load can't show how much two loads differ. */
const FEWEST_LOADS = 2
/** The least that a load is measured for, and all that one gets which only confirms the answer. */
const BRIEF_MS = 1500
/** A later load is measured for at least so many times as long as it takes to open and close. */
const WORTH_A_LOAD = 2
/** What closing is taken to cost, beside opening, until it has been seen. */
const CLOSING_SHARE = 0.6

export class Schedule {
  isSettled = false
  readonly #endMs: number
  #loads = 0
  #loadStartMs = 0
  #openingMs = 0
  #closingMs = 0
  #measuredUntilMs = 0

  constructor(endMs: number) {
    this.#endMs = endMs
  }

  /** Returns false if there is to be no more. */
  beginLoad(nowMs: number): boolean {
    if (this.#loads > 0) this.#closingMs = Math.max(nowMs - this.#measuredUntilMs, 0)
    const hasTime = nowMs + this.#openingMs + BRIEF_MS + this.#closingMs <= this.#endMs
    if (this.#loads >= FEWEST_LOADS && (this.isSettled || !hasTime)) return false
    this.#loads++
    this.#loadStartMs = nowMs
    return true
  }

  /** Call when both pages are warm. */
  measuringMs(nowMs: number): number {
    this.#openingMs = nowMs - this.#loadStartMs
    if (this.#loads === 1) this.#closingMs = this.#openingMs * CLOSING_SHARE
    const overheadMs = this.#openingMs + this.#closingMs
    const leftMs = this.#endMs - this.#loadStartMs
    const leastLoadMs = overheadMs + Math.max(overheadMs * WORTH_A_LOAD, BRIEF_MS)
    const shareMs = leftMs / Math.max(Math.floor(leftMs / leastLoadMs), 1) - overheadMs
    // The first is short, as it may show all that is needed.
    const wantedMs =
      this.#loads === 1
        ? Math.min(this.#openingMs * WORTH_A_LOAD, leftMs / 2 - overheadMs)
        : shareMs
    const ms = this.isSettled ? BRIEF_MS : Math.max(wantedMs, BRIEF_MS)
    this.#measuredUntilMs = nowMs + ms
    return ms
  }
}
