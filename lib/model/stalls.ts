// Time that the main thread lost in a frame, or in the gap before it, and what it lost it to.

import type { Stack } from './stack.js'

export const STALL_KINDS = [
  'compile',
  'upload',
  'blocking-call',
  'resize',
  'script',
  'garbage-collection',
] as const
export type StallKind = (typeof STALL_KINDS)[number]

export const MAX_CAUSES = 4000
export const MAX_STALLS_IN_FRAME = 1000

/** The row, beside the passes, that holds compiling and the first draw of each new program. */
export const COMPILES = 'compiles'

/** One program, one resource, or one call or function at one place. */
export interface Cause {
  kind: StallKind
  /** The material, resource, call or function. */
  subject: string
  stack: Stack
  /** The API's call in which most of the time is spent, such as `texImage2D`. */
  call?: string
  /** Compiles: the scope that the program draws in, once it has. */
  path?: string[]
  /**
   * Compiles: how it differs from the nearest earlier program of its family. A side on which the
   * setting is absent is null. Empty if it has the very same text.
   */
  differences?: { name: string; from: string | null; to: string | null }[]
  /** Compiles: the page waited for it before linking another. */
  isLinkedAlone?: true
  /** Uploads: what is filled, and from what. */
  resource?: 'texture' | 'buffer'
  source?: 'data' | 'image' | 'bitmap' | 'canvas' | 'video'
  /** Uploads and resizes, in pixels. */
  width?: number
  height?: number
}

/** All that one cause took in one frame, or in the gap before it. */
export interface Stall {
  /** A key of the recording's `causes`. No two recordings share one. */
  cause: string
  /** When it first began, from the frame's start on the CPU. Negative in the gap. */
  atNs: number
  /** On the main thread. */
  ns: number
  calls: number
  bytes?: number
  /** The row that holds a program's first draw, counted from the frame's own. */
  firstDrawRow?: number
}
