const REPLACED = ['performance', 'setInterval', 'clearInterval']

/** A main thread whose clock moves only when a test says so. */
export class SimPage {
  nowMs = 1000
  /** GPU results never change within a task. */
  task = { startMs: this.nowMs }
  intervals = new Set()
  warnings = []
  #originals = REPLACED.map((name) => [name, Object.getOwnPropertyDescriptor(globalThis, name)])
  #warn = console.warn

  constructor() {
    const replacements = {
      performance: { now: () => this.nowMs },
      setInterval: (callback, periodMs) => {
        const interval = { callback, periodMs, dueMs: this.nowMs + periodMs }
        this.intervals.add(interval)
        return interval
      },
      clearInterval: (interval) => this.intervals.delete(interval),
    }
    for (const name of REPLACED) {
      Object.defineProperty(globalThis, name, { value: replacements[name], configurable: true })
    }
    console.warn = (...parts) => this.warnings.push(parts.join(' '))
  }

  restore() {
    for (const [name, descriptor] of this.#originals)
      Object.defineProperty(globalThis, name, descriptor)
    console.warn = this.#warn
  }

  /** Spends main-thread time inside the current task. */
  work(ms) {
    this.nowMs += ms
  }

  /** Ends the task, and lets timers run for a while. */
  idle(ms) {
    const endMs = this.nowMs + ms
    for (;;) {
      let next = null
      for (const interval of this.intervals)
        if (interval.dueMs <= (next?.dueMs ?? endMs)) next = interval
      this.nowMs = Math.max(this.nowMs, next?.dueMs ?? endMs)
      this.task = { startMs: this.nowMs }
      if (!next) return
      next.dueMs = this.nowMs + next.periodMs
      next.callback()
    }
  }

  /** Lets time pass until the promise settles. */
  async settle(promise) {
    let isSettled = false
    const done = () => (isSettled = true)
    promise.then(done, done)
    for (const limitMs = this.nowMs + 60_000; this.nowMs < limitMs; this.idle(10)) {
      await new Promise(setImmediate)
      if (isSettled) return promise
    }
    throw new Error('The promise was still pending after a simulated minute.')
  }
}

/** Gives each test of the file its own page, through the returned object. */
export function useSimPage() {
  const holder = {}
  beforeEach(() => (holder.page = new SimPage()))
  afterEach(() => holder.page.restore())
  return holder
}
