// In a tab that outlives the program that records it, the agent must leave even if that is killed.

/** It counts turns of a timer, so that a page that was blocked or asleep is not taken for forsaken. */
export class Lease {
  readonly #timer: ReturnType<typeof setInterval> | undefined
  #secondsUnasked = 0

  /** With no `seconds`, it never lapses. */
  constructor(seconds: number | undefined, onLapse: () => void) {
    if (seconds === undefined) return
    this.#timer = setInterval(() => ++this.#secondsUnasked > seconds && onLapse(), 1000)
  }

  renew(): void {
    this.#secondsUnasked = 0
  }

  undo(): void {
    if (this.#timer !== undefined) clearInterval(this.#timer)
  }
}
