// What could be changed in a page, as it is saved. Each fix was proven on a frozen frame.

import type { LoopBound } from './shader-split.js'
import type { Stack } from './stack.js'
import type { Estimate, PictureChange } from './why.js'

export const MAX_FIXES = 40

/** Width and height. */
export type Pair = [number, number]

/** What was seen. A `path` is a scope's, and a `name` a resource's or a WebGPU material's. */
export type Fault =
  /** `feeders` are further passes that only it reads. */
  | { kind: 'unread-pass'; path: string[]; feeders: number }
  /** It is drawn more than once in a frame, and nothing reads some of those. */
  | { kind: 'repeated-pass'; path: string[] }
  | { kind: 'overwritten-pass'; path: string[]; feeders: number; by: { path: string[] } }
  | { kind: 'unchanged-pass'; path: string[]; feeders: number; changes: number }
  | { kind: 'unchanged-upload'; name: string; isBuffer: boolean }
  | { kind: 'idle-redraw'; changes: number }
  | { kind: 'hidden-scope'; path: string[]; name?: string }
  | { kind: 'hidden-draws'; path: string[]; name?: string; hidden: number; draws: number }
  /** Fragments that are shaded, as it is and in the better order. */
  | { kind: 'reversed-order'; path: string[]; name?: string; fragments: Pair }
  | { kind: 'drawn-early'; path: string[]; name?: string; fragments: Pair }
  | { kind: 'back-faces'; path: string[]; name?: string }
  | { kind: 'oversized-texture'; name: string; from: Pair; to: Pair }
  | { kind: 'unused-resource'; name: string; count: number }
  | { kind: 'target-size'; path: string[]; from: Pair; to: Pair }
  | { kind: 'samples'; path: string[]; isCanvas: boolean }
  | { kind: 'pixel-ratio'; from: number; to: number; screenRatio: number | null }
  /** A loop in that function, with its bound times `scale`. */
  | { kind: 'loop-count'; path: string[]; function: string; bound: LoopBound; scale: number }
  /** That function returns `result` at once. It is empty for one that returns nothing. */
  | { kind: 'shader-call'; path: string[]; function: string; result: string }

export type Fix = Fault & {
  /** Where its scope's own is not the line to go by. */
  stack?: Stack
  /** Of a frame's time. */
  saved?: Estimate
  /** Of memory, or of a frame's uploads. */
  bytes?: number
  /** Absent if there was nothing to replay. */
  picture?: PictureChange
}

export interface Plan {
  /** Indices into the fixes. */
  steps: number[]
  saved: Estimate
  picture: PictureChange
}

export interface Fixes {
  /** How many were looked at. */
  frames: number
  /** An unaltered replay, among those that timed the fixes. */
  frameMs?: number
  items: Fix[]
  /** Only `why` makes one. */
  plan?: Plan
  notes: string[]
}

export const TRAFFIC_NAMES = ['shadedPixels', 'loadedBytes', 'storedBytes'] as const
export type TrafficName = (typeof TRAFFIC_NAMES)[number]
export const MAX_TRAFFIC_PASSES = 2000

/** What a tiling GPU, as in a phone, pays for in one frame. */
export interface Traffic {
  /** Fragments that pass its own depth test. Null if they couldn't be counted. */
  shadedPixels: number | null
  /** Of its targets: what it takes from memory as it begins, and what it leaves there. */
  loadedBytes: number
  storedBytes: number
}

export type PassTraffic = Traffic & { path: string[] }
