// Follows the page's script outside animation ticks: timers, messages and any other task.

import type { FrameSource } from '../../model/recording.js'
import { beginCallback } from './long-scripts.js'
import { Task } from './task.js'
import { holderOf, Wraps, type Undo } from '../hooks/wraps.js'

/**
 * Nothing tells of a task's end, so it is taken to be over after this many microtasks in a row with
 * no work in them. A message to ourselves would come later, with idle time or other tasks before it.
 */
const QUIET_MICROTASKS = 50

/** Null in a task that nothing has notified us of. */
export let runningTask: Task | null = null

let microtasksLeft = 0
let isCountingDown = false
let lastEndMs = 0
/** The latest to the window or worker itself. Its data may be large, or hold a canvas. */
let lastMessage: { event: WeakRef<Event>; startMs: number } | undefined
const settled = /* @__PURE__ */ Promise.resolve()

export function beginTask(source: FrameSource, startMs: number = performance.now()): Task {
  endTask()
  runningTask = new Task(source, startMs, false)
  return prolongTask()
}

/** The running task, which has just shown that it isn't over. One that we didn't see begin, begins now. */
export function prolongTask(): Task {
  if (!runningTask) return beginMessageTask() ?? beginTask('task')
  microtasksLeft = QUIET_MICROTASKS
  if (!isCountingDown) void settled.then(countDown)
  isCountingDown = true
  return runningTask
}

/** The running task, if its start is known. */
export function taskOutsideTicks(): Task | null {
  return runningTask ?? beginMessageTask()
}

export function endTask(): void {
  const task = runningTask
  if (!task) return
  runningTask = null
  lastEndMs = performance.now()
  task.end()
}

export function wrapTasks(): Undo {
  const wraps = new Wraps()
  // Until its script has begun, a Chromium worker has no timers unless its class has been asked for.
  Reflect.get(globalThis, 'WorkerGlobalScope')
  for (const name of ['setTimeout', 'setInterval']) {
    const invoker = `TimerHandler:${name}`
    wraps.add(holderOf(globalThis, name), name, (wrap) => {
      return function (this: unknown, ...args) {
        const [callback, ...rest] = args
        if (wrap.isUndone || typeof callback !== 'function') return wrap.inner.apply(this, args)
        function onTimer(this: unknown, ...passed: unknown[]): unknown {
          if (wrap.isUndone) return callback.apply(this, passed)
          beginTask('timer')
          beginCallback(callback, invoker)
          return callback.apply(this, passed)
        }
        return wrap.inner.call(this, onTimer, ...rest)
      }
    })
  }
  const onMessage = (event: Event) => {
    lastMessage = { event: new WeakRef(event), startMs: performance.now() }
  }
  globalThis.addEventListener?.('message', onMessage, true)
  return () => {
    wraps.undo()
    globalThis.removeEventListener?.('message', onMessage, true)
    endTask()
  }
}

function countDown(): void {
  isCountingDown = runningTask !== null && --microtasksLeft > 0
  if (isCountingDown) void settled.then(countDown)
  else endTask()
}

/** Our own listener can't begin the task, since microtasks run between it and the page's. */
function beginMessageTask(): Task | null {
  if (lastMessage?.event.deref()?.eventPhase) {
    return beginTask('message', Math.max(lastMessage.startMs, lastEndMs))
  }
  // One from a port, a worker or a socket is stamped as it is delivered. Input is stamped earlier.
  const { event } = globalThis
  if (event?.type !== 'message' || !event.isTrusted) return null
  // A test's made-up clock stamps events too.
  return beginTask('message', Math.max(Math.min(event.timeStamp, performance.now()), lastEndMs))
}
