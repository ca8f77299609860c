// What a frame or worker is waiting for that the network doesn't show: decoders, timers and workers.

import { tickStartMs } from '../frames/ticks.js'
import { holderOf, Wraps } from '../hooks/wraps.js'
import { runningTask } from '../frames/task-sources.js'

export interface Pending {
  /** The number of the oldest of each that is still awaited, or null. */
  decode: number | null
  timer: number | null
  /** It has sent a worker a message, and has had none from it since. */
  awaitsWorker: boolean
  /** It shares memory with a worker, which may then be a thread that never returns. */
  hasThreads: boolean
}

/** A shorter wait is over before the page could be taken for settled. */
const LEAST_WAIT_MS = 100
/** A longer timer is a time-out or a reminder, and no part of loading. */
const LONGEST_TIMER_MS = 10_000
/** A delay that is asked for more often than this is a loop's or a poll's. So are more timers that timers set. */
const MAX_REPEATS = 2
const MAX_DELAYS = 1000
/** How far a message is searched for shared memory. */
const SEARCH = { levels: 3, fields: 32 }

/** Make it before anything else wraps timers, so that those wrappers get the page's own callbacks. */
export class PendingWork {
  readonly #wraps = new Wraps()
  /** By number, when each began. */
  readonly #decodes = new Map<number, number>()
  /** By id, when each is due. */
  readonly #timers = new Map<number, number>()
  readonly #timesByDelay = new Map<number, number>()
  readonly #askedWorkers = new WeakSet<object>()
  #askedCount = 0
  #decodeCount = 0
  #chainedTimers = 0
  #hasThreads = false

  constructor(watchesTimers: boolean) {
    this.#watchDecoders()
    this.#watchWorkers()
    if (watchesTimers) this.#watchTimers()
  }

  read(): Pending {
    const nowMs = performance.now()
    for (const [id, dueMs] of this.#timers) if (dueMs < nowMs) this.#timers.delete(id)
    const [[decode, startMs] = [null, nowMs]] = this.#decodes
    const [timer = null] = this.#timers.keys()
    return {
      decode: nowMs - startMs >= LEAST_WAIT_MS ? decode : null,
      timer,
      awaitsWorker: this.#askedCount > 0,
      hasThreads: this.#hasThreads,
    }
  }

  undo(): void {
    this.#wraps.undo()
  }

  #watchDecoders(): void {
    const decoders: [object | null | undefined, string[]][] = [
      [holderOf(globalThis, 'createImageBitmap'), ['createImageBitmap']],
      [globalThis.HTMLImageElement?.prototype, ['decode']],
      [globalThis.BaseAudioContext?.prototype, ['decodeAudioData']],
      [WebAssembly, ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']],
    ]
    const follow = (promise: Promise<unknown>) => {
      // What each frame asks for is the page's routine.
      if (isInTick()) return promise
      const number = this.#decodeCount++
      this.#decodes.set(number, performance.now())
      // Listening to the browser's own promise would hide a rejection that the page leaves unhandled.
      return promise.finally(() => this.#decodes.delete(number))
    }
    for (const [holder, names] of decoders) {
      for (const name of names) {
        this.#wraps.add(holder, name, (wrap) => {
          return function (this: unknown, ...args) {
            return follow(wrap.inner.apply(this, args))
          }
        })
      }
    }
  }

  #watchWorkers(): void {
    const noteAnswer = (worker: object) => {
      if (this.#askedWorkers.delete(worker)) this.#askedCount--
    }
    const onMessage = ({ currentTarget }: Event) => noteAnswer(currentTarget!)
    const noteQuestion = (worker: Worker, message: unknown) => {
      this.#hasThreads ||= !isInTick() && sharesMemory(message)
      if (this.#askedWorkers.has(worker)) return
      this.#askedWorkers.add(worker)
      this.#askedCount++
      worker.addEventListener('message', onMessage)
    }
    for (const [name, note] of [
      ['postMessage', noteQuestion],
      ['terminate', noteAnswer],
    ] as const) {
      this.#wraps.add(globalThis.Worker?.prototype, name, (wrap) => {
        return function (this: Worker, ...args) {
          wrap.inner.apply(this, args)
          note(this, args[0])
        }
      })
    }
  }

  #watchTimers(): void {
    const noteTimer = (id: number, delayMs: unknown) => {
      if (typeof delayMs !== 'number' || delayMs < LEAST_WAIT_MS || delayMs > LONGEST_TIMER_MS)
        return
      const times = (this.#timesByDelay.get(delayMs) ?? 0) + 1
      if (times > MAX_REPEATS || this.#timesByDelay.size >= MAX_DELAYS) return
      if (runningTask?.source === 'timer' && ++this.#chainedTimers > MAX_REPEATS) return
      this.#timesByDelay.set(delayMs, times)
      this.#timers.set(id, performance.now() + delayMs)
    }
    this.#wraps.add(holderOf(globalThis, 'setTimeout'), 'setTimeout', (wrap) => {
      return function (this: unknown, ...args) {
        const id = wrap.inner.apply(this, args)
        noteTimer(id, args[1])
        return id
      }
    })
    const timers = this.#timers
    this.#wraps.add(holderOf(globalThis, 'clearTimeout'), 'clearTimeout', (wrap) => {
      return function (this: unknown, ...args) {
        timers.delete(args[0])
        wrap.inner.apply(this, args)
      }
    })
  }
}

function isInTick(): boolean {
  return !Number.isNaN(tickStartMs)
}

/** No getter of the page's is run. */
function sharesMemory(message: unknown, levels: number = SEARCH.levels): boolean {
  if (isSharedMemory(message)) return true
  if (levels === 0 || typeof message !== 'object' || !message || ArrayBuffer.isView(message))
    return false
  const keys = Array.isArray(message)
    ? message.slice(0, SEARCH.fields).keys()
    : Object.keys(message).slice(0, SEARCH.fields)
  return [...keys].some((key) =>
    sharesMemory(Object.getOwnPropertyDescriptor(message, key)?.value, levels - 1),
  )
}

function isSharedMemory(value: unknown): boolean {
  const buffer = ArrayBuffer.isView(value) ? value.buffer : value
  return (
    buffer instanceof (globalThis.SharedArrayBuffer ?? WebAssembly.Memory) ||
    buffer instanceof WebAssembly.Memory
  )
}
