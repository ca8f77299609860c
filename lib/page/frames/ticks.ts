// Follows the page's animation frames: the window's, a video's and an XR session's. A tick is all the
// callbacks of one animation frame, and whatever they resolve.

import { markOwnWork } from '../../core/timers/own-work.js'
import type { FrameSource } from '../../model/recording.js'
import { beginCallback } from './long-scripts.js'
import { parentTick, publishTick } from './parent-ticks.js'
import { endTask, taskOutsideTicks, prolongTask, wrapTasks } from './task-sources.js'
import { Task } from './task.js'
import {
  holderOf,
  sharedBetweenCallers,
  Wraps,
  type Method,
  type Undo,
  type Wrap,
} from '../hooks/wraps.js'

/** When the running tick began, or NaN outside one. */
export let tickStartMs = NaN
/** Whether the page has asked for an animation frame that the browser has yet to give it. */
export let isTickAwaited = false
export let tickCount = 0

const REQUEST = 'requestAnimationFrame'

let tick: Task | null = null
/** The queue whose last callback ends the running tick. */
let tickQueue: CallbackQueue | null = null
/** When the page asked for the next tick, or the last one ended, or the page came into view. */
let awaitedSinceMs = 0

/** The tick or task that is running. */
export function currentTask(): Task {
  return tick ?? parentTick() ?? prolongTask()
}

/** The same, but null in a task whose start is not known. */
export function knownTask(): Task | null {
  return tick ?? parentTick() ?? taskOutsideTicks()
}

/** Follows ticks and tasks until every caller has used the undo that it was given. */
export const watchTicks = /* @__PURE__ */ sharedBetweenCallers(() => [
  wrapRequests(),
  wrapTasks(),
  watchVisibility(),
  publishTick(() => tick),
  endTick,
])

function endTick(): void {
  const ended = tick
  tick = tickQueue = null
  tickStartMs = NaN
  ended?.end()
  restartWait()
}

function restartWait(): void {
  awaitedSinceMs = performance.now()
}

/** A hidden page gets no ticks, and is not waiting for one. */
function watchVisibility(): Undo {
  globalThis.document?.addEventListener('visibilitychange', restartWait)
  return () => globalThis.document?.removeEventListener('visibilitychange', restartWait)
}

interface Scheduler {
  cancelAnimationFrame(id: number): void
}

/** The window's or a session's. A callback of our own is kept last in it, to end the next tick. */
class CallbackQueue {
  #lastId = 0
  /** From the first of its callbacks in a tick until the last. */
  #isRunning = false
  #wasAskedOutsideTick = false

  constructor(
    readonly scheduler: Scheduler,
    readonly wrap: Wrap,
  ) {}

  /** Adds a callback of the page's. */
  request(self: unknown, callback: Method, source: FrameSource): number {
    const id = this.wrap.inner.call(self, (...args: unknown[]) => {
      this.beforeCallback(source)
      beginCallback(callback, 'FrameRequestCallback')
      callback(...args)
    })
    if (!isTickAwaited && !tick) restartWait()
    if (this.scheduler === globalThis) isTickAwaited = true
    this.#wasAskedOutsideTick ||= tick === null
    this.goLast()
    return id
  }

  /** Whether a video's callback has begun the tick, so that what is asked for now runs in it. */
  isAheadOfCallbacks(): boolean {
    return tickQueue === this && !this.#isRunning
  }

  goLast(): void {
    if (this.#lastId !== 0) this.scheduler.cancelAnimationFrame(this.#lastId)
    this.#lastId = this.wrap.inner.call(this.scheduler, this.#afterLastCallback)
  }

  /** `isOwn` is false for a video's callback, which runs just ahead of this queue's. */
  beforeCallback(source: FrameSource, isOwn: boolean = true): void {
    if (this.wrap.isUndone) return
    // From here on, what the page asks for is in the next tick, and ours must stay in this one.
    if (isOwn && !this.#isRunning) this.#lastId = 0
    this.#isRunning ||= isOwn
    if (tick) {
      tick.source = source
      return
    }
    endTask()
    const begun = (tick = new Task(source, performance.now(), true))
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    tickQueue = this
    if (source === 'animation') begun.dueMs = awaitedSinceMs
    tickStartMs = begun.startMs
    tickCount++
    // In case a callback from before we attached has moved ours on to the next tick, or the session
    // has ended and taken it along.
    if (this.#wasAskedOutsideTick || source !== 'animation') {
      setTimeout(() => begun === tick && this.#afterLastCallback())
    }
    this.#wasAskedOutsideTick = false
  }

  #afterLastCallback = (): void => {
    // If none of the page's has run, it has cancelled what it asked for.
    if (this.scheduler === globalThis) isTickAwaited = this.#isRunning && this.#lastId !== 0
    this.#isRunning = false
    if (tickQueue === this) endTick()
    markOwnWork()
  }
}

function wrapRequests(): Undo {
  const wraps = new Wraps()
  let windowQueue: CallbackQueue | undefined
  wraps.add(holderOf(globalThis, REQUEST), REQUEST, (wrap) => {
    const queue = (windowQueue = new CallbackQueue(globalThis, wrap))
    return function (this: unknown, ...args) {
      if (wrap.isUndone || typeof args[0] !== 'function') return wrap.inner.apply(this, args)
      return queue.request(this, args[0], queue.isAheadOfCallbacks() ? 'video' : 'animation')
    }
  })

  const sessionQueues = new WeakMap<Scheduler, CallbackQueue>()
  wraps.add(Reflect.get(globalThis, 'XRSession')?.prototype, REQUEST, (wrap) => {
    return function (this: Scheduler, ...args) {
      const isSound = typeof args[0] === 'function' && Boolean(this?.cancelAnimationFrame)
      if (wrap.isUndone || !isSound) return wrap.inner.apply(this, args)
      if (!sessionQueues.has(this)) sessionQueues.set(this, new CallbackQueue(this, wrap))
      return sessionQueues.get(this)!.request(this, args[0], 'xr')
    }
  })

  wraps.add(globalThis.HTMLVideoElement?.prototype, 'requestVideoFrameCallback', (wrap) => {
    return function (this: unknown, ...args) {
      const [callback] = args
      if (wrap.isUndone || typeof callback !== 'function') return wrap.inner.apply(this, args)
      return wrap.inner.call(this, (...passed: unknown[]) => {
        if (!wrap.isUndone) {
          windowQueue?.beforeCallback('video', false)
          // The window's callbacks follow in the same rendering step, even those asked for now.
          windowQueue?.goLast()
        }
        callback(...passed)
      })
    }
  })
  return () => wraps.undo()
}
