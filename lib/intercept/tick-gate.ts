// Holds the page's animation frames back, so that it can wait for the GPU or for its turn.

import { holderOf, Wraps, type Method, type Undo } from './wraps.js'

const REQUEST = 'requestAnimationFrame'
const CANCEL = 'cancelAnimationFrame'

/** Make it before anything else wraps animation frames, so that those wrappers see no held tick. */
export class TickGate {
  readonly #wraps = new Wraps()
  /** By the id that the page was given. */
  readonly #held = new Map<number, Method>()
  /** The ids of callbacks that have been asked for again, by the same. */
  readonly #renewedIds = new Map<number, number>()
  #ask: ((callback: Method) => number) | undefined
  #holds = 0
  #tickMs = NaN
  #isTickHeld = false

  constructor() {
    this.#wraps.add(holderOf(globalThis, REQUEST), REQUEST, (wrap) => {
      this.#ask = (callback) => wrap.inner.call(globalThis, callback)
      return (callback) => {
        if (wrap.isUndone || typeof callback !== 'function') return this.#ask!(callback)
        const run = (timeMs: number): void => {
          this.#renewedIds.delete(id)
          if (this.#isHeld(timeMs)) this.#park(id, run)
          else callback(timeMs)
        }
        const id: number = this.#ask!(run)
        return id
      }
    })
    this.#wraps.add(holderOf(globalThis, CANCEL), CANCEL, (wrap) => (id) => {
      this.#held.delete(id)
      wrap.inner.call(globalThis, this.#renewedIds.get(id) ?? id)
      this.#renewedIds.delete(id)
    })
  }

  /** No tick begins until every hold has been undone. */
  hold(): Undo {
    this.#holds++
    let isUndone = false
    return () => {
      if (!isUndone && --this.#holds === 0) this.#release()
      isUndone = true
    }
  }

  undo(): void {
    this.#holds = 0
    this.#release()
    this.#wraps.undo()
  }

  /** A tick runs whole or not at all. */
  #isHeld(timeMs: number): boolean {
    if (timeMs !== this.#tickMs) this.#isTickHeld = this.#holds > 0
    this.#tickMs = timeMs
    return this.#isTickHeld
  }

  #park(id: number, run: Method): void {
    this.#held.set(id, run)
    if (this.#holds <= 0) this.#release()
  }

  #release(): void {
    for (const [id, run] of this.#held) this.#renewedIds.set(id, this.#ask!(run))
    this.#held.clear()
  }
}
