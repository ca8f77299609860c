// What is known of a context's thread beside its frames: what the app keeps doing, its heap, and the
// browser's own work.

import type { Origin } from './origin.js'
import type { Stack } from './stack.js'

export const MAX_HABITS = 24
export const MAX_HEAP_GROWTHS = 8

/**
 * What the app does to its engine's objects frame after frame. `made` is a new one, `invalidated` sets
 * a material's `needsUpdate`, `appended` draws more into one that was not cleared, and `hovered` has a
 * handler that must be tested at each move of the pointer.
 */
export const HABIT_KINDS = ['made', 'invalidated', 'appended', 'hovered'] as const

export interface Habit {
  kind: (typeof HABIT_KINDS)[number]
  /** Such as `geometry`. */
  noun: string
  /** In a frame. */
  count: number
  /** Empty if no line of the app's was running. */
  stack: Stack
  /** The engine did it by itself, within a call of the app's. */
  isByEngine?: true
}

export const HEAP_POOLS = ['objects', 'buffers', 'wasm'] as const
export type HeapPool = (typeof HEAP_POOLS)[number]

export interface Heap {
  /** Live at the end. */
  bytes: Record<HeapPool, number>
  /** What outlived a collection of garbage, and went on rising. */
  growths: { pool: HeapPool; bytes: number; seconds: number; stack: Stack; isInLibrary?: true }[]
}

export const BROWSER_TASKS = ['layout', 'painting', 'decoding'] as const
export type BrowserTask = (typeof BROWSER_TASKS)[number]

/** From the browser's trace of a few frames that followed the recording. */
export interface BrowserWork {
  intervalMs: number
  /** In a frame. A stack is the script that set the task off. */
  tasks: { task: BrowserTask; ms: number; stack: Stack }[]
  /** What is in view beside the canvases. */
  beside: { images: number; videos: number; animations: number }
}

/** @internal As the agent notes it down, on the page's clock. */
export interface ThreadLog {
  /** The start of each event of input. */
  inputs: [type: string, atMs: number][]
  /** Under `compare`: the timers, messages and events that ran. */
  tasks: [startMs: number, endMs: number][]
  /** These two come once, at the end. */
  habits?: LoggedHabit[]
  wasm?: LoggedWasm[]
}

/** @internal */
export type LoggedHabit = Pick<Habit, 'kind' | 'noun' | 'count'> & { origins: Origin[] }

/** @internal */
export interface LoggedWasm {
  /** Where it last grew, or failing that, where it was first used. */
  origin: Origin
  sizes: [atMs: number, bytes: number][]
}
