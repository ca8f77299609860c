export const HUNG = "the page hangs: it didn't answer"

/** The page can't be asked for anything more. */
export class PageLost extends Error {}

/** Cuts every wait of a run short at the first thing that goes wrong. */
export class Guard {
  readonly #controller = new AbortController()
  readonly #signal: AbortSignal

  constructor(
    interrupt: AbortSignal,
    readonly timeoutMs: number,
  ) {
    this.#signal = this.#controller.signal
    if (interrupt.aborted) this.fail(interrupt.reason)
    interrupt.addEventListener('abort', () => this.fail(interrupt.reason), { signal: this.#signal })
  }

  fail(error: Error): void {
    this.#controller.abort(error)
  }

  hasFailed(): boolean {
    return this.#signal.aborted
  }

  #giveUp(what: string): void {
    const message = `${what} within ${this.timeoutMs / 1000} s (see --timeout)`
    this.fail(what === HUNG ? new PageLost(message) : new Error(message))
  }

  /** Waits for `work`. If `what` is given and it takes too long, the run fails with those words. */
  wait<Result>(work: Promise<Result>, what?: string): Promise<Result> {
    const signal = this.#signal
    return new Promise((resolve, reject) => {
      const onAbort = () => reject(signal.reason)
      const timer = what && setTimeout(() => this.#giveUp(what), this.timeoutMs).unref()
      if (signal.aborted) onAbort()
      signal.addEventListener('abort', onAbort)
      work.then(resolve, reject).finally(() => {
        if (timer) clearTimeout(timer)
        signal.removeEventListener('abort', onAbort)
      })
    })
  }
}
