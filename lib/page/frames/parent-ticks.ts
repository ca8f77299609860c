// Lets an iframe know that its script was called from a tick of a window around it. It only reads:
// a callback of the iframe's in its parent's queue would be dropped once the iframe had gone.

import { Task } from './task.js'
import type { Undo } from '../hooks/wraps.js'

/** Copies of this library in other windows look for it, so it is registered. */
const RUNNING_TICK = Symbol.for('webgl-profiler.runningTick')

type ReadTick = () => Task | null

let lookedForParent = false
let isNested = false
/** By the other window's. */
const localTicks = new WeakMap<Task, Task>()

export function publishTick(value: ReadTick): Undo {
  const isOurs =
    !(RUNNING_TICK in globalThis) &&
    Reflect.defineProperty(globalThis, RUNNING_TICK, { value, configurable: true })
  return () => void (isOurs && Reflect.deleteProperty(globalThis, RUNNING_TICK))
}

/** The tick that is running in an outer window of the same origin, on this window's clock. */
export function parentTick(): Task | null {
  if (!lookedForParent) isNested = Boolean(globalThis.frameElement)
  lookedForParent = true
  if (!isNested) return null
  // `frameElement` is null where the parent is of another origin.
  for (let inner: Window = window; inner.frameElement; inner = inner.parent) {
    const theirs = (Reflect.get(inner.parent, RUNNING_TICK) as ReadTick | undefined)?.()
    if (theirs) return localTicks.get(theirs) ?? follow(theirs)
  }
  return null
}

function follow(theirs: Task): Task {
  const ours = new Task(theirs.source, performance.now() - theirs.ageMs(), true)
  localTicks.set(theirs, ours)
  theirs.atEnd(() => ours.end())
  return ours
}
