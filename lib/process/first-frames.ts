// Decides how many of a recording's first frames are left out, and leaves them out of its units and of its facts.

import type { ContextStatus, EarlyCounts, Plan } from '../page/agent/protocol.js'
import type { KeptUnits } from '../model/history.js'
import type { RecordingFacts } from '../model/recording.js'

/** This many later frames are enough to take the place of loading ones; with no limit, of provisional ones. */
export const ENOUGH_FRAMES = 5

/** How many of the provisional frames can be left out, as enough others have followed them. */
export function surplusFrames({
  recordedFrames,
  provisionalFrames,
  frameLimit,
}: Pick<ContextStatus, 'recordedFrames' | 'provisionalFrames' | 'frameLimit'>): number {
  if (frameLimit === null) {
    return recordedFrames - provisionalFrames >= ENOUGH_FRAMES ? provisionalFrames : 0
  }
  return Math.max(0, Math.min(provisionalFrames, recordedFrames - Math.max(frameLimit, 0)))
}

/** How many of all its frames to leave out, where too few followed the warm-up to do without its own. */
export function skippedLoadingFrames(
  frames: number,
  { warmupFrames, frameLimit }: Pick<Plan, 'warmupFrames' | 'frameLimit'>,
): number {
  const skipped = frames - warmupFrames >= ENOUGH_FRAMES ? warmupFrames : 0
  return Math.max(skipped, frames - (frameLimit ?? Infinity))
}

/** Frames are numbered from 0 as they are recorded. On a page without frames, each burst is a unit. */
export function withoutFirstFrames(
  kept: KeptUnits,
  count: number,
  firstKeptNumber: number,
): KeptUnits {
  if (count === 0) return kept
  const all = [...kept.units()]
  const numbers = all.map(({ block, unit }) => block.frameNumber[unit])
  const hasFrames = numbers.some((number) => number >= 0)
  const first = hasFrames ? numbers.findIndex((number) => number >= firstKeptNumber) : count
  return {
    rows: kept.rows,
    isWhole: false,
    *units() {
      if (first >= 0) yield* all.slice(first)
    },
  }
}

export function withoutFirstDrops(
  facts: RecordingFacts,
  firstKeptNumber: number,
): Partial<RecordingFacts> {
  const dropped = { ...facts.dropped }
  for (const { number, cause } of facts.droppedFrames) {
    if (number < firstKeptNumber) dropped[cause]--
  }
  const droppedFrames = facts.droppedFrames.filter(({ number }) => number >= firstKeptNumber)
  return { dropped, droppedFrames }
}

/** So that a wait for the compiler while loading is not blamed for the frames that are kept. */
export function withoutEarlyCounts(
  facts: RecordingFacts,
  early: EarlyCounts,
): Partial<RecordingFacts> {
  const { blockedNsByCall, framesBySource, unmeasured, cutScopes } = facts
  const positive = (counts: Record<string, number>) =>
    Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0))
  return {
    blockedNsByCall: blockedNsByCall && positive(minus(blockedNsByCall, early.blockedNsByCall)),
    framesBySource: framesBySource && positive(minus(framesBySource, early.framesBySource)),
    unmeasured: unmeasured && minus(unmeasured, early.unmeasured),
    cutScopes: cutScopes - early.cutScopes,
  }
}

function minus<Counts extends Record<string, number>>(all: Counts, part?: Counts): Counts {
  const entries = Object.entries(all).map(([key, count]) => [key, count - (part?.[key] ?? 0)])
  return Object.fromEntries(entries)
}
