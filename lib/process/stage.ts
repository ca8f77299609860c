// Which of a context's frames are its warm-up, and which its recording. The page knows nothing of
// that: it records from when it is told to, and this is worked out afresh from its counts.

import type { FrameCounts, FrameRange } from '../model/drawn-frames.js'

/** This many later frames are enough to take the place of loading ones; with no limit, of provisional ones. */
export const ENOUGH_FRAMES = 5

/** What the session has decided for one context. */
export interface WarmUp {
  /** How many frames it had drawn when its warm-up ended. Null until then. */
  endFrame: number | null
  /** So many more follow the search for its engine before they count. Null if all count. */
  recoveryFrames: number | null
  /** How many are wanted. */
  frameLimit: number | null
}

/** Its recorded frames are loading ones first, and then those that count toward the limit. */
export interface Stage {
  isWarm: boolean
  loadingFrames: number
  /** Those after the warm-up, without any that it drew past its limit. */
  recordedFrames: number
  /** The first of those, drawn during the search for its engine. Others take their place if they come. */
  provisionalFrames: number
  /** Whether the next frame would be provisional. */
  isSettling: boolean
  frameLimit: number | null
  /** Null until they are known. */
  wanted: FrameRange | null
}

type Counts = Omit<FrameCounts, 'framesBeforeEngine'> & { isSearching: boolean }

export function stageOf(counts: Counts, { endFrame, recoveryFrames, frameLimit }: WarmUp): Stage {
  const isWarm = endFrame !== null
  const end = counts.endFrame ?? counts.drawnFrames
  const start = Math.min(counts.startFrame ?? end, end)
  const warm = Math.min(Math.max(endFrame ?? end, start), end)
  const searched = counts.isSearching ? Infinity : counts.searchedFrames
  const settled = recoveryFrames === null ? warm : Math.max(warm, searched + recoveryFrames)
  const provisionalFrames = Math.min(settled, end) - warm
  const limit = Math.max(frameLimit ?? Number.MAX_SAFE_INTEGER, 0)
  const isSettling = !isWarm || end < settled
  // Until its recording begins, the frames that it draws bring the end no nearer.
  const to = counts.startFrame === null ? Number.MAX_SAFE_INTEGER : settled + limit
  return {
    isWarm,
    loadingFrames: warm - start,
    recordedFrames: Math.min(end - warm, provisionalFrames + limit),
    provisionalFrames,
    isSettling,
    frameLimit,
    wanted: isSettling ? null : { from: settled, to },
  }
}

/** How many of the provisional frames can be left out, as enough others have followed them. */
export function surplusFrames({
  recordedFrames,
  provisionalFrames,
  frameLimit,
}: Pick<Stage, 'recordedFrames' | 'provisionalFrames' | 'frameLimit'>): number {
  if (frameLimit === null) {
    return recordedFrames - provisionalFrames >= ENOUGH_FRAMES ? provisionalFrames : 0
  }
  return Math.max(0, Math.min(provisionalFrames, recordedFrames - Math.max(frameLimit, 0)))
}

/** What was asked for, on a page that drew too few frames after its warm-up to do without those in it. */
export interface LoadingFrames {
  warmupFrames: number
  frameLimit: number | null
}

/** The frames to report. */
export function keptRange(counts: Counts, warmUp: WarmUp, loading?: LoadingFrames): FrameRange {
  const stage = stageOf(counts, warmUp)
  const start = counts.startFrame ?? counts.drawnFrames
  const frames = stage.loadingFrames + stage.recordedFrames
  const skipped = loading
    ? skippedLoadingFrames(frames, loading)
    : stage.loadingFrames + surplusFrames(stage)
  return { from: start + skipped, to: start + frames }
}

function skippedLoadingFrames(frames: number, { warmupFrames, frameLimit }: LoadingFrames): number {
  const skipped = frames - warmupFrames >= ENOUGH_FRAMES ? warmupFrames : 0
  return Math.max(skipped, frames - (frameLimit ?? Infinity))
}
