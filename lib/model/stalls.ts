// Time that the main thread lost in a frame, or in the gap before it, and what it lost it to.

import { ENGINE_JOBS, type EngineJob } from './jobs.js'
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
/** Work that ends this near to a frame's being asked for is what put that off. */
export const MAX_LINK_MS = 20

/** The row, beside the passes, that holds compiling and the first draw of each new program. */
export const COMPILES = 'compiles'

/** Whether a scope's own time is a wait of the main thread's. Some timers count the GPU's idle time in it. */
export function isWaitRow(name: string): boolean {
  return /^(compiles|canvas resize|blocked in \w+)$/.test(name)
}

/** The same, or it moves data, which is timed as a stall of its own. */
export function isStallRow(name: string): boolean {
  return isWaitRow(name) || name === 'uploads' || name === 'read-backs'
}

/** One program, one resource, or one call or function at one place. */
export interface Cause {
  kind: StallKind
  /** The material, resource, call or function. */
  subject: string
  stack: Stack
  /** The API's call in which most of the time is spent, such as `texImage2D`. For script that was not sampled, what ran it. */
  call?: string
  /** Compiles: the scope that held the program's first draw, and the one that holds its later ones. */
  firstPath?: string[]
  path?: string[]
  /** WebGPU: how long the browser worked on it, away from the main thread. At most. */
  backgroundNs?: number
  /** Compiles on WebGPU: a shader module or a first use, and so no program of its own. */
  isPart?: true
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
  /** Script: the functions that it calls and that hold most of its time, slowest first. */
  callees?: string[]
  /** Script: the engine's work that it is. The stack is then that of its caller. */
  job?: EngineJob
  /** Script: the type of the event that runs it. */
  event?: string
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
  /** The program first drew in this frame. */
  isFirstDraw?: true
}

/** Whether it is time in JavaScript, and in no call of WebGL's or WebGPU's. */
export function isScript({ kind }: { kind: string }): boolean {
  return kind === 'script' || kind === 'garbage-collection'
}

/** The name of its row, such as `compiling "BossArmor"`. */
export function stallTitle({ kind, subject }: Pick<Cause, 'kind' | 'subject'>): string {
  const titles: Record<StallKind, string> = {
    compile: `compiling "${subject}"`,
    upload: `uploading "${subject}"`,
    'blocking-call': `waiting in ${subject}`,
    resize: 'resizing the canvas',
    script: (ENGINE_JOBS as readonly string[]).includes(subject) ? subject : `script in ${subject}`,
    'garbage-collection': 'collecting garbage',
  }
  return titles[kind]
}
