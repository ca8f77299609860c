// Holds the page's animation frames back, so that it can wait for the GPU or for its turn.

import { holderOf, Wraps, type Method, type Undo } from '../hooks/wraps.js'

/** Each way to ask for a tick: whose method it is, and the method that cancels it. */
export function tickRequests(): [
  holder: object | null | undefined,
  request: string,
  cancel: string,
][] {
  const usual = ['requestAnimationFrame', 'cancelAnimationFrame'] as const
  return [
    [holderOf(globalThis, usual[0]), ...usual],
    [Reflect.get(globalThis, 'XRSession')?.prototype, ...usual],
    [
      globalThis.HTMLVideoElement?.prototype,
      'requestVideoFrameCallback',
      'cancelVideoFrameCallback',
    ],
  ]
}

/** A callback that has yet to run. */
interface Request {
  /** The browser's, which changes each time that it is asked for again. */
  id: number
  askAgain(): void
}

/** Make it before anything else wraps animation frames, so that those wrappers see no held tick. */
export class TickGate {
  readonly #wraps = new Wraps()
  readonly #held = new Set<Request>()
  /** By window, session or video, and then by the id that the page was given. */
  readonly #requests = new WeakMap<object, Map<number, Request>>()
  #holds = 0
  #passes = 0
  #tickMs = NaN
  #isTickHeld = false

  constructor() {
    for (const [holder, request, cancel] of tickRequests()) this.#wrap(holder, request, cancel)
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

  /** Until the undo, ticks run in spite of any hold. */
  letPass(): Undo {
    this.#passes++
    this.#release()
    return () => void this.#passes--
  }

  undo(): void {
    this.#holds = 0
    this.#release()
    this.#wraps.undo()
  }

  #wrap(holder: object | null | undefined, requestName: string, cancelName: string): void {
    const requestsOf = (owner: object = globalThis) => {
      if (!this.#requests.has(owner)) this.#requests.set(owner, new Map())
      return this.#requests.get(owner)!
    }
    const add = (owner: object, callback: Method, ask: (run: Method) => number) => {
      const run = (timeMs: number, ...rest: unknown[]): void => {
        if (this.#isHeld(timeMs)) return this.#park(request)
        requestsOf(owner).delete(id)
        callback(timeMs, ...rest)
      }
      const id = ask(run)
      const request: Request = { id, askAgain: () => (request.id = ask(run)) }
      requestsOf(owner).set(id, request)
      return id
    }
    const held = this.#held
    this.#wraps.add(holder, requestName, (wrap) => {
      return function (this: object, callback) {
        const ask = (run: Method) => wrap.inner.call(this, run)
        return wrap.isUndone || typeof callback !== 'function'
          ? ask(callback)
          : add(this, callback, ask)
      }
    })
    this.#wraps.add(holder, cancelName, (wrap) => {
      return function (this: object, id) {
        const request = requestsOf(this).get(id)
        requestsOf(this).delete(id)
        held.delete(request!)
        wrap.inner.call(this, request?.id ?? id)
      }
    })
  }

  /** A tick runs whole or not at all. */
  #isHeld(timeMs: number): boolean {
    if (timeMs !== this.#tickMs) this.#isTickHeld = this.#isHolding()
    this.#tickMs = timeMs
    return this.#isTickHeld
  }

  #isHolding(): boolean {
    return this.#holds > 0 && this.#passes === 0
  }

  #park(request: Request): void {
    this.#held.add(request)
    if (!this.#isHolding()) this.#release()
  }

  #release(): void {
    for (const request of this.#held) request.askAgain()
    this.#held.clear()
  }
}
