// The GPU memory that a page has asked for, by group of alike resources.

import type { Stack } from './stack.js'

/** A program has no size that can be known. It is followed only to find leaks. */
export const RESOURCE_KINDS = ['texture', 'buffer', 'renderbuffer', 'canvas', 'program'] as const
export type ResourceKind = (typeof RESOURCE_KINDS)[number]

export const MAX_GROUPS = 2000
export const MAX_MEMORY_STEPS = 2000
export const MAX_HISTORY_POINTS = 200

/** Resources of one kind and name, made at one place. */
export interface ResourceGroup {
  kind: ResourceKind
  name: string
  count: number
  bytes: number
  stack: Stack
}

/** As of the end of a frame. */
export type MemoryPoint = [frame: number, count: number, bytes: number]

export interface Memory {
  /** Live at the end. */
  bytes: number
  /** Since we attached, warm-up included. */
  peakBytes: number
  /** Resources may have been made before we attached. */
  isPartial?: true
  /** Largest first. Those that changed within `frames` have a history, which begins with what they had before. */
  groups: (ResourceGroup & { history?: MemoryPoint[] })[]
  /** Those in which a leak would grow. They end with the user's script, or the first loss of the context. */
  frames: [first: number, last: number]
  /** The total before the first frame, and after each that changed it. */
  totals: [frame: number, bytes: number][]
  /** What was live when the context was first lost. */
  loss?: { frame: number; bytes: number; groups: ResourceGroup[] }
}

/** Whether it holds the sizes or names that came too late to get a group of their own. */
export function isCatchAll({ name }: ResourceGroup): boolean {
  return /^others$|^other names$|, other sizes$/.test(name)
}

/** The most that was live at the end of any recorded frame. */
export function mostRecordedBytes({ totals, bytes, loss }: Memory): number {
  return Math.max(bytes, loss?.bytes ?? 0, ...totals.map(([, total]) => total))
}
