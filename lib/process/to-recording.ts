// Makes a recording of a raw capture: picks its frames, settles its names, and attaches stalls and memory.

import { assembleWithPasses } from '../core/recorder/pass-snapshot.js'
import type { Snapshot } from '../core/recorder/snapshot.js'
import { HISTORY_FULL } from '../core/recorder/unit-builder.js'
import type { KeptUnits } from '../model/history.js'
import { runToEnd } from '../model/job.js'
import { withMemory } from '../model/memory-log.js'
import type { Recording, WholeFrame } from '../model/recording.js'
import { CleanNames, shareable } from '../model/shareable.js'
import { UNMAPPED_CODE, type CodeLookup } from '../model/stack.js'
import type { Plan } from '../page/agent/protocol.js'
import {
  skippedLoadingFrames,
  surplusFrames,
  withoutEarlyCounts,
  withoutFirstDrops,
  withoutFirstFrames,
} from './first-frames.js'
import type { RawCapture } from './raw-capture.js'
import { withRejections } from './rejected-passes.js'
import { withScopeInfo } from './with-scope-info.js'
import { withoutPauses } from './without-pauses.js'

const EARLY_NAMES =
  'The first frames may have been drawn before the engine was found, and named by shader.'
const SLOW_WASM =
  'WebAssembly ran unoptimised in the first frames, while the engine was looked for, which adds to their CPU time.'

export interface Reading {
  /** Without it, stacks go through no source map. */
  code?: CodeLookup
  /** The frames of the warm-up are kept, as far as this plan lets them be. */
  loadingPlan?: Plan
  /** All that came before the first frame counts as part of that. */
  isFromLoad?: boolean
}

export interface Processed {
  recording: Recording
  /** By the JSON of a path in the recording: the same path as the page knows it. */
  pagePaths: Map<string, string[]>
}

/** Throws, saying why, if the capture holds nothing valid. Null if it was never started. */
export function toRecording(
  raw: RawCapture,
  { code = UNMAPPED_CODE, loadingPlan, isFromLoad = false }: Reading = {},
): Processed | null {
  if (!raw.account) return null
  const { status, scopeLog, stalls } = raw
  const snapshot = pickFrames(raw, loadingPlan)
  const timed = withRejections(() => runToEnd(assembleWithPasses(snapshot)), status, {
    keepsEarly: loadingPlan !== undefined,
    log: scopeLog,
    code,
  })
  const explained = stalls.addTo(timed, scopeLog, code, isFromLoad)
  const uncleanPaths = new Map<string, string[]>()
  const named = withScopeInfo(explained, scopeLog, code, uncleanPaths)
  const whole = withMemory(named, raw.memory, scopeLog, code, stalls.frameAt(raw.actionsEndMs))
  const names = new CleanNames()
  const recording = runToEnd(shareable(whole, names))
  const pagePaths = new Map<string, string[]>()
  for (const [json, pagePath] of uncleanPaths) {
    const path = (JSON.parse(json) as string[]).map((name) => names.of(name))
    pagePaths.set(JSON.stringify(path), pagePath)
  }
  return { recording, pagePaths }
}

function pickFrames(raw: RawCapture, loadingPlan: Plan | undefined): Snapshot {
  const { facts, faults, early } = raw.account!
  const { loadingFrames, recordedFrames, provisionalFrames, framesBeforeEngine, engines } =
    raw.status
  const skipped = loadingPlan
    ? skippedLoadingFrames(loadingFrames + recordedFrames, loadingPlan)
    : loadingFrames + surplusFrames(raw.status)
  const firstNumber = numberAfter(raw, skipped)
  const all = raw.history.snapshot()
  const kept = withoutFirstFrames(all, skipped, firstNumber)
  const warmupFrames = facts.warmupFrames + skipped
  const notes = new Set([...facts.notes, ...engineNotes(raw, warmupFrames)])
  if (raw.wasCut && oldestNumber(all) > firstNumber) notes.add(HISTORY_FULL)
  return {
    ...withoutPauses(kept, facts.overlaps === true),
    hasFrames: true,
    tailNs: NaN,
    stopNs: NaN,
    faults,
    facts: {
      ...facts,
      ...withoutFirstDrops(facts, firstNumber),
      ...(early &&
        skipped >= loadingFrames + provisionalFrames &&
        withoutEarlyCounts(facts, early)),
      warmupFrames,
      wholeFrames: checkedFrames(raw, true),
      splitFrames: checkedFrames(raw, false),
      engines: engines.length > 0 ? engines : undefined,
      ...(framesBeforeEngine > warmupFrames && {
        firstNamedFrame: numberAfter(raw, framesBeforeEngine - facts.warmupFrames),
      }),
      notes: [...notes],
    },
  }
}

/** Those that followed the recorded ones, to check the distortion. */
function checkedFrames({ checkFrames }: RawCapture, areWhole: boolean): WholeFrame[] | undefined {
  if (checkFrames.length === 0) return undefined
  return checkFrames.flatMap(({ isWhole, ...frame }) => (isWhole === areWhole ? frame : []))
}

/** The number of the frame that follows the first `count` that drew. */
function numberAfter({ earlyFrameEnds }: RawCapture, count: number): number {
  const known = Math.min(count, earlyFrameEnds.length)
  return (earlyFrameEnds[known - 1] ?? 0) + count - known
}

function engineNotes(raw: RawCapture, firstKeptFrame: number): string[] {
  const { framesBeforeEngine, unhookedEngines } = raw.status
  return [
    ...(framesBeforeEngine > firstKeptFrame ? [EARLY_NAMES] : []),
    ...(raw.framesWithSlowWasm > firstKeptFrame ? [SLOW_WASM] : []),
    ...unhookedEngines.map(
      (name) =>
        `${name} draws here, but this version lacks what the profiler hooks, so its names are missing.`,
    ),
    ...raw.unfoundEngines.map(
      (name) => `${name} is loaded, but was not found drawing, so no names come from it.`,
    ),
  ]
}

/** Of the frames that have not aged out. */
function oldestNumber(kept: KeptUnits): number {
  for (const { block, unit, outlier } of kept.units()) {
    if (!outlier && block.frameNumber[unit] >= 0) return block.frameNumber[unit]
  }
  return Infinity
}
