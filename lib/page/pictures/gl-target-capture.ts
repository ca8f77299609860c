// The picture of one pass or scope, as it is gathered over a frame. Its draws come in runs, each to one target.

import { Unpictured, type Raster, type TargetImage } from './readback.js'
import type { Draw } from './gl-cover.js'
import type { GlReader } from './gl-reader.js'
import type { GlTarget } from './gl-target.js'
import { isFeatureless } from './stretch.js'

/** Each takes a reading or two. */
export const MAX_RUNS = 32
export const GUESSED_SIZE = 'the part of its target up to the viewport'

/** What a draw or blit is about to do. */
export interface Work {
  target: GlTarget
  writesColour: boolean
  testsDepth: boolean
  /** What has happened to the target's colours in this frame. */
  history: 'stale' | 'cleared'
  /** Absent for a blit. */
  draw?: Draw
}

export interface TargetCapture {
  add(work: Work): void
  /** Call while the target is still as the run left it. Does nothing if there is none. */
  endRun(): void
  isInRun(): boolean
  /** Whether ending the run needs a draw of ours. */
  isOnDepth(): boolean
  /** Throws if there is none to be had. */
  targetImage(): TargetImage
  dispose(): void
}

/** Many a shadow map has colours that nothing uses. Undefined if they show something, or depth can't be read. */
export function depthInPlaceOf(
  colours: Raster,
  reader: GlReader,
  target: GlTarget,
): Raster | undefined {
  if (!target.depth || colours.kind === 'depth' || !isFeatureless(colours)) return undefined
  try {
    return { ...reader.read(target, target.depth), isBottomUp: colours.isBottomUp }
  } catch (error) {
    if (error instanceof Unpictured) return undefined
    throw error
  }
}

export function textsOf(remarks: (string | false)[]): string[] {
  return remarks.filter((remark) => remark !== false)
}
