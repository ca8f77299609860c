// Waiting, with the timers that every JavaScript host has.

/** Null if the work fails or takes too long, as a hung page or a dead browser may never answer. */
export function waitAtMost<Result>(limitMs: number, work: Promise<Result>): Promise<Result | null> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, limitMs, null)
    // In Node, it must not be what keeps the process alive.
    timer.unref?.()
    void work.then(resolve, () => resolve(null)).finally(() => clearTimeout(timer))
  })
}

/** It ends early once `signal` is aborted. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms)
    signal?.addEventListener('abort', () => resolve(clearTimeout(timer)))
  })
}

/** Rejects with the signal's reason as soon as that is aborted. The work itself goes on. */
export function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason)
    if (signal.aborted) onAbort()
    signal.addEventListener('abort', onAbort)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort))
  })
}
