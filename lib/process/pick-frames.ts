// Cuts a capture down to the frames that are to be reported: its trees, its totals and its memory.

import type { Snapshot } from '../core/recorder/snapshot.js'
import { HISTORY_FULL } from '../core/recorder/tree-builder.js'
import type { CheckFrame, FrameRange, RunningTotals } from '../model/drawn-frames.js'
import type { KeptTrees } from '../model/history.js'
import type { RecordingFacts, WholeFrame } from '../model/recording.js'
import type { RawCapture, SessionCapture } from './raw-capture.js'
import { withoutPauses } from './without-pauses.js'

const EARLY_NAMES =
  'The first frames may have been drawn before the engine was found, and named by shader.'
const SLOW_WASM =
  'WebAssembly ran unoptimised in the first frames, while the engine was looked for, which adds to their CPU time.'

export function pickFrames(
  raw: RawCapture,
  session: SessionCapture,
  range: FrameRange,
): RawCapture {
  const { snapshot, memory } = raw
  const { facts } = snapshot
  const { counts, frameEnds, checkFrames } = session
  const endAfter = (frames: number) =>
    frameEnds.findLast(({ drawnFrames }) => drawnFrames <= frames)
  const before = endAfter(range.from)
  // It may have drawn a few more before it heard that they were enough, or to check for distortion.
  const hasMore = range.to < (counts.endFrame ?? counts.drawnFrames) || checkFrames.length > 0
  const last = hasMore ? endAfter(range.to) : undefined
  const numbers = { from: before?.nextNumber ?? 0, to: last?.nextNumber ?? Infinity }
  const start = counts.startFrame ?? 0
  const bursts = { from: range.from - start, to: last ? range.to - start : Infinity }

  const notes = new Set([...facts.notes, ...engineNotes(session, range.from)])
  if (session.wasCut && oldestNumber(snapshot) > numbers.from) notes.add(HISTORY_FULL)
  const picked: Snapshot = {
    ...snapshot,
    ...withoutPauses(treesIn(snapshot, numbers, bursts), facts.overlaps === true),
    facts: {
      ...facts,
      ...dropsIn(facts, numbers),
      ...totalsBetween(before, last ?? facts),
      warmupFrames: range.from,
      wholeFrames: checkedFrames(checkFrames, true),
      splitFrames: checkedFrames(checkFrames, false),
      ...(counts.framesBeforeEngine > range.from && {
        firstNamedFrame: endAfter(counts.framesBeforeEngine)?.nextNumber,
      }),
      notes: [...notes],
    },
  }
  const steps = memory.steps.filter(({ frame }) => frame < numbers.to)
  return { ...raw, snapshot: picked, memory: { ...memory, steps } }
}

/** By the frames' numbers. On a page without frames, each burst of work is a tree. */
function treesIn(kept: KeptTrees, numbers: FrameRange, bursts: FrameRange): KeptTrees {
  if (bursts.from === 0 && bursts.to === Infinity) return kept
  const all = [...kept.trees()]
  const allNumbers = all.map(({ block, tree }) => block.frameNumber[tree])
  const indexOf = (number: number) => {
    const index = allNumbers.findIndex((each) => each >= number)
    return index < 0 ? Infinity : index
  }
  const hasFrames = indexOf(0) < Infinity
  const first = hasFrames && bursts.from > 0 ? indexOf(numbers.from) : bursts.from
  const end = hasFrames ? indexOf(numbers.to) : bursts.to
  return {
    rows: kept.rows,
    isWhole: false,
    *trees() {
      yield* all.slice(first, end)
    },
  }
}

function dropsIn(facts: RecordingFacts, { from, to }: FrameRange): Partial<RecordingFacts> {
  const isKept = (number: number) => number >= from && number < to
  const dropped = { ...facts.dropped }
  for (const { number, cause } of facts.droppedFrames) if (!isKept(number)) dropped[cause]--
  return { dropped, droppedFrames: facts.droppedFrames.filter(({ number }) => isKept(number)) }
}

/** So that a wait for the compiler while loading is not blamed for the frames that are kept. */
function totalsBetween(before: RunningTotals | undefined, after: RunningTotals): RunningTotals {
  const { blockedNsByCall, framesBySource, unmeasured, cutScopes } = after
  const positive = (counts: Record<string, number>) =>
    Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0))
  return {
    blockedNsByCall: blockedNsByCall && positive(minus(blockedNsByCall, before?.blockedNsByCall)),
    framesBySource: framesBySource && positive(minus(framesBySource, before?.framesBySource)),
    unmeasured: unmeasured && minus(unmeasured, before?.unmeasured),
    cutScopes: cutScopes - (before?.cutScopes ?? 0),
  }
}

function minus<Counts extends Record<string, number>>(all: Counts, part?: Counts): Counts {
  const entries = Object.entries(all).map(([key, count]) => [key, count - (part?.[key] ?? 0)])
  return Object.fromEntries(entries)
}

function checkedFrames(checkFrames: CheckFrame[], areWhole: boolean): WholeFrame[] | undefined {
  if (checkFrames.length === 0) return undefined
  return checkFrames.flatMap(({ isWhole, ...frame }) => (isWhole === areWhole ? frame : []))
}

function engineNotes(session: SessionCapture, firstKeptFrame: number): string[] {
  return [
    ...(session.counts.framesBeforeEngine > firstKeptFrame ? [EARLY_NAMES] : []),
    ...(session.framesWithSlowWasm > firstKeptFrame ? [SLOW_WASM] : []),
    ...session.unhookedEngines.map(
      (name) =>
        `${name} draws here, but this version lacks what the profiler hooks, so its names are missing.`,
    ),
    ...session.unfoundEngines.map(
      (name) => `${name} is loaded, but was not found drawing, so no names come from it.`,
    ),
  ]
}

/** Of the frames that have not aged out. */
function oldestNumber(kept: KeptTrees): number {
  for (const { block, tree, outlier } of kept.trees()) {
    if (!outlier && block.frameNumber[tree] >= 0) return block.frameNumber[tree]
  }
  return Infinity
}
