// Gives the page a clock that goes by its frames, so that two pages show the same moment in the same
// frame, however long each has taken or waited.

import { runningTask } from '../frames/task-sources.js'
import { tickRequests } from '../frames/tick-gate.js'
import { Wraps } from '../hooks/wraps.js'

const STEP_MS = 1000 / 60
/** A page that reads the clock more often than this is waiting for it, so it runs. */
const STILL_READS = 32

/** Reads further apart are no spinning, unless there are this many. A shorter spin is not believed. */
const SPIN = { longestGapMs: 5, sureReads: 256, leastMs: 0.5 }
/** While loading, it runs only after one of these, or the first frame would step back past many a stamp. */
const LOADING_SPIN = { reads: 10_000, ms: 2000 }

/** Make it after the `TickGate`, so that a held tick is no step. */
export class PageClock {
  readonly #wraps = new Wraps()
  #steps = 0
  #skippedMs = 0
  /** In the running script, which may be spinning until a time has come. */
  #reads = 0
  #spunMs = 0
  #firstReadMs = 0
  #lastReadMs = 0
  /** Timers that have read it in this step, which may be polling for the same. */
  #polls = 0
  #polledMs = 0
  readonly #isHeld: () => boolean
  #tickMs = NaN

  /** `epochMs` is the date at the start. */
  constructor(epochMs: number, isHeld: () => boolean) {
    this.#isHeld = isHeld
    this.#wraps.add(Performance.prototype, 'now', () => () => this.#read())
    this.#wrapDate(() => Math.floor(epochMs + this.#read()))
    const timeOf = (tickMs: number) => {
      if (tickMs !== this.#tickMs) this.step()
      this.#tickMs = tickMs
      return this.timeMs()
    }
    for (const [holder, name] of tickRequests()) {
      this.#wraps.add(holder, name, (wrap) => {
        return function (this: unknown, callback) {
          if (typeof callback !== 'function') return wrap.inner.call(this, callback)
          return wrap.inner.call(this, (tickMs: number, ...rest: unknown[]) =>
            callback(timeOf(tickMs), ...rest),
          )
        }
      })
    }
  }

  /** Each tick is a step by itself. Call this after a frame that was drawn outside one. */
  step(): void {
    this.#steps++
    this.#polls = 0
  }

  /** The next frame comes so much later. */
  skip(ms: number): void {
    this.#skippedMs += ms
  }

  /** That of the latest frame. Unlike the page's reads, this is never taken for waiting. */
  timeMs(): number {
    return this.#steps * STEP_MS + this.#polledMs + this.#skippedMs
  }

  undo(): void {
    this.#wraps.undo()
  }

  #read(): number {
    const gapMs = performance.now() - this.#lastReadMs
    this.#lastReadMs += gapMs
    if (this.#reads++ === 0) {
      this.#firstReadMs = this.#lastReadMs
      void Promise.resolve().then(() => (this.#reads = this.#spunMs = 0))
      const isPoll = runningTask?.source === 'timer' && !this.#isHeld()
      if (isPoll && ++this.#polls > STILL_READS) this.#polledMs += gapMs
    } else if (this.#reads > STILL_READS && (this.#steps > 0 || this.#isStuckLoading())) {
      if (gapMs <= SPIN.longestGapMs || this.#reads > SPIN.sureReads) this.#spunMs += gapMs
    }
    return this.timeMs() + (this.#spunMs >= SPIN.leastMs ? this.#spunMs : 0)
  }

  #isStuckLoading(): boolean {
    return (
      this.#reads > LOADING_SPIN.reads || this.#lastReadMs - this.#firstReadMs > LOADING_SPIN.ms
    )
  }

  #wrapDate(now: () => number): void {
    this.#wraps.add(Date, 'now', () => now)
    this.#wraps.add(
      globalThis,
      'Date',
      ({ inner }) =>
        new Proxy(inner, {
          apply: () => String(Reflect.construct(inner, [now()])),
          construct: (_, args, subclass) =>
            Reflect.construct(inner, args.length > 0 ? args : [now()], subclass),
        }),
    )
    this.#wraps.add(Date.prototype, 'constructor', () => Date)
  }
}
