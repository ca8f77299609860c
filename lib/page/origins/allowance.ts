// Bounds the stacks that are taken of one class's objects.

/** A stack takes about 10 µs, so a page that makes objects without end loses 2% to each class. */
const STACKS = { reserve: 500, perMs: 2 }
/** The clock costs as much as all else that is done for an object with no stack. */
const BIRTHS_PER_CLOCK_READING = 16

export class Allowance {
  #left: number
  #filledMs = performance.now()
  #refused = 0

  constructor(readonly stacks: typeof STACKS = STACKS) {
    this.#left = stacks.reserve
  }

  take(): boolean {
    if (this.#left < 1 && this.#refused % BIRTHS_PER_CLOCK_READING === 0) {
      const nowMs = performance.now()
      const { perMs, reserve } = this.stacks
      this.#left = Math.min(this.#left + (nowMs - this.#filledMs) * perMs, reserve)
      this.#filledMs = nowMs
    }
    if (this.#left >= 1) return this.#left-- > 0
    this.#refused++
    return false
  }
}
