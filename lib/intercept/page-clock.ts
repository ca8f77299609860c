// Gives the page a clock that goes by its frames, so that two pages show the same moment in the same
// frame, however long each has taken or waited.

import { tickRequests } from './tick-gate.js'
import { Wraps } from './wraps.js'

const STEP_MS = 1000 / 60
/** A page that reads the clock more often than this is waiting for it, so it runs. */
const STILL_READS = 32

class Reads {
  reads = 0
  #firstMs = 0

  add(): void {
    if (this.reads++ === 0) this.#firstMs = performance.now()
  }

  waitedMs(): number {
    return this.reads > STILL_READS ? performance.now() - this.#firstMs : 0
  }
}

/** Make it after the `TickGate`, so that a held tick is no step. */
export class PageClock {
  readonly #wraps = new Wraps()
  #steps = 0
  /** A loop that spins reads it in one run of script, and one that polls in many runs of one step. */
  readonly #inScript = new Reads()
  readonly #inStep = new Reads()
  #tickMs = NaN

  /** `epochMs` is the date at the start. */
  constructor(epochMs: number) {
    this.#wraps.add(Performance.prototype, 'now', () => () => this.#read())
    this.#wrapDate(() => Math.floor(epochMs + this.#read()))
    const timeOf = (tickMs: number) => {
      if (tickMs !== this.#tickMs) this.step()
      this.#tickMs = tickMs
      return this.#steps * STEP_MS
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
    this.#inStep.reads = 0
  }

  undo(): void {
    this.#wraps.undo()
  }

  #read(): number {
    if (this.#inScript.reads === 0) {
      this.#inStep.add()
      void Promise.resolve().then(() => (this.#inScript.reads = 0))
    }
    this.#inScript.add()
    return this.#steps * STEP_MS + Math.max(this.#inScript.waitedMs(), this.#inStep.waitedMs())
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
