import type { Pace } from './pace.js'

export const HUNG = "the page hangs: it didn't answer"
export const UNLOADED = "the page didn't finish loading"
export const TOO_SLOW =
  'the page is too slow: the GPU is still busy with one frame. Try a smaller --viewport, or a larger --timeout'

/** The page can't be asked for anything more. */
export class PageLost extends Error {}

/** Cuts every wait of a run short at the first thing that goes wrong. */
export class Guard {
  readonly #controller = new AbortController()
  readonly #signal: AbortSignal

  /** With a `pace`, a wait for the page itself lasts for as long as that shows it to be at work. */
  constructor(
    interrupt: AbortSignal,
    readonly timeoutMs: number,
    readonly pace?: Pace,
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

  /** Waits for `work`. If `what` is given and it takes too long, the run fails with those words. */
  wait<Result>(work: Promise<Result>, what?: string): Promise<Result> {
    const signal = this.#signal
    return new Promise((resolve, reject) => {
      const onAbort = () => reject(signal.reason)
      const stopTimer = what ? this.#failWhenLate(what) : undefined
      if (signal.aborted) onAbort()
      signal.addEventListener('abort', onAbort)
      work.then(resolve, reject).finally(() => {
        stopTimer?.()
        signal.removeEventListener('abort', onAbort)
      })
    })
  }

  /** Returns the undo. */
  #failWhenLate(what: string): () => void {
    const startMs = performance.now()
    const pace = what === HUNG || what === UNLOADED ? this.pace : undefined
    let isOver = false
    const onTimer = async () => {
      if (this.hasFailed()) return
      const extraMs = (await pace?.extraMs(startMs, what === HUNG)) ?? 0
      const isSlow = extraMs === 0 && (await pace?.isGpuBusy())
      if (isOver) return
      if (extraMs > 0) return void (timer = setTimeout(onTimer, extraMs).unref())
      const message = isSlow
        ? TOO_SLOW
        : `${what} within ${this.timeoutMs / 1000} s (see --timeout)`
      this.fail(what === HUNG ? new PageLost(message) : new Error(message))
    }
    let timer = setTimeout(onTimer, this.timeoutMs).unref()
    return () => {
      isOver = true
      clearTimeout(timer)
    }
  }
}
