import { setTimeout as sleep } from 'node:timers/promises'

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

  /** Waits for `work`. If `what` is given and it takes too long, the run fails with those words. */
  wait<Result>(work: Promise<Result>, what?: string): Promise<Result> {
    const signal = this.#signal
    return new Promise((resolve, reject) => {
      const onAbort = () => reject(signal.reason)
      const timer =
        what &&
        setTimeout(
          () => this.fail(new Error(`${what} within ${this.timeoutMs / 1000} s (see --timeout)`)),
          this.timeoutMs,
        ).unref()
      if (signal.aborted) onAbort()
      signal.addEventListener('abort', onAbort)
      work.then(resolve, reject).finally(() => {
        if (timer) clearTimeout(timer)
        signal.removeEventListener('abort', onAbort)
      })
    })
  }

  pause(ms: number): Promise<void> {
    return this.wait(sleep(ms))
  }
}
