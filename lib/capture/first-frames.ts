// Leaves a recording's first frames out of its units and of its facts.

import type { EarlyCounts } from '../agent/protocol.js'
import type { KeptUnits } from '../model/history.js'
import type { RecordingFacts } from '../model/recording.js'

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
