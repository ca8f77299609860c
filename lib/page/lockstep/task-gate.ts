// Holds back what runs a page's script outside animation frames: timers, messages and WebGPU's promises.

import { beginTask } from '../frames/task-sources.js'
import { holderOf, wrapAccessor, Wraps, type Undo } from '../hooks/wraps.js'

/** Make it before anything else wraps timers or listens for messages, so that those see no held task. */
export class TaskGate {
  readonly #wraps = new Wraps()
  readonly #undos: (Undo | null)[] = []
  /** In order of arrival. A timer goes by its id, so an interval waits only once. */
  readonly #held = new Map<unknown, () => void>()
  /** Gives each held task a task of its own, with none of a timer's delay. */
  readonly #channel = new MessageChannel()
  #isHeld = false
  #replayed: Event | null = null

  /** `beforeTask` is called ahead of each of the page's that it lets run. */
  constructor(readonly beforeTask: () => void) {
    this.#channel.port1.onmessage = () => this.#runNext()
    this.#wrapTimers()
    this.#wrapMessages()
  }

  hold(): void {
    this.#isHeld = true
  }

  release(): void {
    if (this.#isHeld && this.#held.size > 0) this.#channel.port2.postMessage(null)
    this.#isHeld = false
  }

  /** Settles as `promise` does, but never while the gate is shut. */
  delay<Value>(promise: Promise<Value>): Promise<Value> {
    return promise.finally(() =>
      this.#mustWait() ? new Promise<void>((go) => this.#held.set(promise, go)) : undefined,
    )
  }

  undo(): void {
    this.release()
    this.#wraps.undo()
    for (const undo of this.#undos.splice(0)) undo?.()
  }

  /** Nothing overtakes what was held. */
  #mustWait(): boolean {
    return this.#isHeld || this.#held.size > 0
  }

  #runNext(): void {
    const [next] = this.#held
    if (this.#isHeld || !next) return
    this.#held.delete(next[0])
    if (this.#held.size > 0) this.#channel.port2.postMessage(null)
    next[1]()
  }

  #wrapTimers(): void {
    for (const name of ['setTimeout', 'setInterval']) {
      this.#wraps.add(holderOf(globalThis, name), name, (wrap) => (callback, delayMs, ...args) => {
        if (typeof callback !== 'function') return wrap.inner.call(globalThis, callback, delayMs)
        const run = () => (this.beforeTask(), callback.apply(globalThis, args))
        const onTimer = () => (this.#mustWait() ? this.#held.set(id, run) : run())
        const id: number = wrap.inner.call(globalThis, onTimer, delayMs)
        return id
      })
    }
    for (const name of ['clearTimeout', 'clearInterval']) {
      this.#wraps.add(holderOf(globalThis, name), name, (wrap) => (id) => {
        this.#held.delete(id)
        wrap.inner.call(globalThis, id)
      })
    }
  }

  /** Our listener must be the first on whatever the page listens to. */
  #wrapMessages(): void {
    const { addEventListener } = EventTarget.prototype
    const listenTo = (target: unknown) =>
      addEventListener.call(target, 'message', this.#onMessage, true)
    listenTo(globalThis)
    for (const { prototype } of [globalThis.MessagePort, globalThis.Worker].filter(Boolean)) {
      this.#wraps.add(prototype, 'addEventListener', () => {
        return function (this: EventTarget, ...args) {
          listenTo(this)
          // Looked up now, as the page may have wrapped it since.
          return Reflect.apply(EventTarget.prototype.addEventListener, this, args)
        }
      })
      const undo = wrapAccessor(prototype, 'onmessage', 'set', (wrap) => {
        return function (this: EventTarget, listener) {
          listenTo(this)
          wrap.inner.call(this, listener)
        }
      })
      this.#undos.push(undo)
    }
  }

  #onMessage = (event: Event): void => {
    if (event === this.#replayed || !this.#mustWait()) return this.beforeTask()
    const target = event.currentTarget!
    event.stopImmediatePropagation()
    this.#held.set(event, () => {
      // Chromium never lets a stopped event through again.
      const { data, origin, source, ports } = event as MessageEvent
      this.#replayed = new MessageEvent('message', { data, origin, source, ports: [...ports] })
      beginTask('message')
      target.dispatchEvent(this.#replayed)
    })
  }
}
