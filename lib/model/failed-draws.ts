// Draws that the browser rejected. They take no time, so without this they would read as cheap ones.

import type { Caller, Stack } from './stack.js'

export const MAX_FAILED_DRAWS = 200
export const MAX_REASON_CHARACTERS = 300
/** WebGPU rejects a command buffer as a whole. */
export const SUBMIT = 'submit'

/** Those of one scope that failed in one way. */
export interface FailedDraws {
  /** Null if the scope is unknown. */
  path: string[] | null
  /** Such as `drawElements`. On WebGPU, `submit`. */
  call: string
  /** WebGL: such as `INVALID_OPERATION`. */
  error?: string
  /** In the browser's words, where it gave any. */
  reason: string | null
  /** How many calls failed, in the `frames` that were looked at. */
  count: number
  frames: number
  /** How many of those frames had any. Absent if unknown. */
  failedFrames?: number
  /** Of the first that failed. */
  stack: Stack
}

/** @internal What the context's state showed to be wrong with a draw. */
export interface Diagnosis {
  kind: 'framebuffer' | 'program' | 'attribute' | 'indices' | 'feedback' | 'samplers'
  words: string
}

/** @internal As the page notes them. */
export interface SeenFailure extends Pick<FailedDraws, 'call' | 'count'> {
  path: string[]
  error: string
  failedFrames: number
  diagnosis: Diagnosis | undefined
  callers: Caller[]
}

/** @internal What came of watching the frames that follow a WebGL recording. */
export interface DrawCheck {
  /** All that the page has made, by any call. With none, no frame is watched. */
  errors: string[]
  frames: number
  failures: SeenFailure[]
  /** There were more than `MAX_FAILED_DRAWS`. */
  isCut: boolean
}

/** @internal WebGPU submissions that were rejected in one way. */
export interface Rejection {
  reason: string
  /** The pass that was being encoded, if one was. A label is empty if it has none. */
  pass: { label: string; pipelineLabel: string } | null
  /** How many frames had been drawn before it. */
  drawnFrames: number
  count: number
}
