// What the agent reports of a context's frames. It counts those that drew, from the context's first,
// whether or not they were recorded; on a page that has no frames, each burst of work counts as one.

import type { RecordingFacts, WholeFrame } from './recording.js'

export interface FrameCounts {
  drawnFrames: number
  /** How many it had drawn when its recording began, and ended. Null until then. */
  startFrame: number | null
  endFrame: number | null
  /** How many it had drawn when the search for its engine, which slows them, was last at work. */
  searchedFrames: number
  /** How many it had drawn before the last of its engines was found. */
  framesBeforeEngine: number
}

/** The facts of a recording that grow with each frame. */
export type RunningTotals = Pick<
  RecordingFacts,
  'blockedNsByCall' | 'framesBySource' | 'unmeasured' | 'cutScopes'
>

/** How things stood after a recorded frame. */
export interface FrameEnd extends RunningTotals {
  drawnFrames: number
  /** The number that the recorder will give its next frame. Those that only upload have numbers too. */
  nextNumber: number
}

/** One of those that follow the recorded ones, to check the distortion. */
export type CheckFrame = WholeFrame & { isWhole: boolean }

/** In drawn frames, from the first up to, and without, the last. */
export interface FrameRange {
  from: number
  to: number
}

/** The scope of a moment for which the debugger stopped the page. It never reaches a file. */
export const PAUSE_SCOPE = '(paused by webgl-profiler)'
