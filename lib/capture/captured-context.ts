// A context that has drawn, as seen from outside the page. What it has recorded is kept here, and so
// survives whatever happens to the page.

import type { CheckFrame, ContextStatus, ContextUpdate, Plan } from '../agent/protocol.js'
import type { ScriptProfile } from '../formats/speedscope/script-track.js'
import { History, type KeptUnits } from '../model/history.js'
import { runToEnd } from '../model/job.js'
import { withMemory } from '../model/memory-log.js'
import { appendStep, type MemoryLog } from '../model/memory-tally.js'
import type { Recording, WholeFrame } from '../model/recording.js'
import { callersIn, type ScopeLogEntry } from '../model/scene-log.js'
import { CleanNames, shareable } from '../model/shareable.js'
import { UNMAPPED_CODE } from '../model/stack.js'
import { readUnitBatch } from '../model/unit-batch.js'
import { assembleWithPasses } from '../recorder/pass-snapshot.js'
import { resolveSettings } from '../recorder/settings.js'
import { HISTORY_FULL } from '../recorder/unit-builder.js'
import { CapturedStalls } from './captured-stalls.js'
import { readPageCode } from './code/page-code.js'
import type { Realm } from './driver.js'
import { withRejections } from './failed-draws/rejected-passes.js'
import { withoutEarlyCounts, withoutFirstDrops, withoutFirstFrames } from './first-frames.js'
import { skippedLoadingFrames, surplusFrames, type Progress } from './progress.js'
import type { Samples } from './script/samples.js'
import { withScopeInfo } from './with-scene.js'
import { withoutPauses } from './without-pauses.js'

const EARLY_NAMES =
  'The first frames may have been drawn before the engine was found, and named by shader.'
const SLOW_WASM =
  'WebAssembly ran unoptimised in the first frames, while the engine was looked for, which adds to their CPU time.'

export class CapturedContext implements Progress {
  status: ContextStatus
  isGone = false
  isTakenAsWarm = false
  idleMs = 0
  /** Engines that are loaded beside it, where none was found on any context. */
  unfoundEngines: string[] = []
  /** How many frames it had drawn when the debugger last slowed WebAssembly beside it. */
  framesWithSlowWasm = 0
  /** When the user's script was done, since 1970 on the browser's clock. */
  actionsEndMs = NaN
  lastDrawnRound: number
  /** When the GPU's times of a frame last came. */
  resultAtMs = 0
  stalls = new CapturedStalls()
  /** By the JSON of a path in what `toRecording` gave: the same path as the page knows it. */
  readonly pagePaths = new Map<string, string[]>()
  #history = emptyHistory()
  #account: ContextUpdate['account']
  #checkFrames: CheckFrame[] = []
  #earlyFrameEnds: number[] = []
  #wasCut = false
  readonly #scopeLog: ScopeLogEntry[] = []
  #memory: MemoryLog = { isPartial: false, steps: [] }
  #code = UNMAPPED_CODE

  constructor(
    status: ContextStatus,
    readonly realm: Realm,
    /** Empty for the page itself. The same in every run. */
    readonly realmName: string,
    readonly firstRound: number,
  ) {
    this.status = status
    this.lastDrawnRound = firstRound
  }

  receive(
    {
      status,
      account,
      units,
      checkFrames,
      frameEntries,
      scopeLogEntries,
      earlyFrameEnds,
      memory,
    }: ContextUpdate,
    round: number,
  ): void {
    this.#scopeLog.push(...(scopeLogEntries ?? []))
    this.#earlyFrameEnds.push(...(earlyFrameEnds ?? []))
    if (status.drawnFrames !== this.status.drawnFrames) this.lastDrawnRound = round
    this.status = status
    this.isGone ||= status.isCollected
    this.#account = account ?? this.#account
    this.#checkFrames.push(...(checkFrames ?? []))
    this.stalls.receive(frameEntries ?? [])
    for (const step of memory?.steps ?? []) appendStep(this.#memory.steps, step)
    this.#memory = { ...this.#memory, ...memory, steps: this.#memory.steps }
    if (units || checkFrames) this.resultAtMs = performance.now()
    if (units && !readUnitBatch(units, this.#history)) this.#wasCut = true
  }

  /** Ahead of another recording. The page sends each part of the scene's log only once, so that stays. */
  forgetFrames(): void {
    this.stalls = new CapturedStalls()
    this.actionsEndMs = NaN
    this.#history = emptyHistory()
    this.#account = undefined
    this.#checkFrames = []
    this.#earlyFrameEnds = []
    this.#wasCut = false
    this.#memory = { isPartial: false, steps: [] }
  }

  /** Without this, its stacks go through no source map. */
  async readCode(samples: Samples | undefined): Promise<void> {
    this.stalls.samples = samples
    const callers = [...callersIn(this.#scopeLog), ...(samples?.callers ?? [])]
    if (callers.length > 0) this.#code = await readPageCode(this.realm, callers)
  }

  /**
   * Throws, saying why, if it holds nothing valid. Null if it was never started. With a
   * `loadingPlan`, the frames of its warm-up are kept as far as that plan lets them be.
   */
  toRecording(loadingPlan?: Plan, isFromLoad: boolean = false): Recording | null {
    if (!this.#account) return null
    const { facts, faults, early } = this.#account
    const { loadingFrames, recordedFrames, provisionalFrames, framesBeforeEngine } = this.status
    const skipped = loadingPlan
      ? skippedLoadingFrames(loadingFrames + recordedFrames, loadingPlan)
      : loadingFrames + surplusFrames(this.status)
    const firstNumber = this.#numberAfter(skipped)
    const all = this.#history.snapshot()
    const kept = withoutFirstFrames(all, skipped, firstNumber)
    const warmupFrames = facts.warmupFrames + skipped
    const notes = new Set([...facts.notes, ...this.#engineNotes(warmupFrames)])
    if (this.#wasCut && oldestNumber(all) > firstNumber) notes.add(HISTORY_FULL)
    const snapshot = {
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
        wholeFrames: this.#checked(true),
        splitFrames: this.#checked(false),
        engines: this.status.engine?.split(/, | and /),
        ...(framesBeforeEngine > warmupFrames && {
          firstNamedFrame: this.#numberAfter(framesBeforeEngine - facts.warmupFrames),
        }),
        notes: [...notes],
      },
    }
    const timed = withRejections(() => runToEnd(assembleWithPasses(snapshot)), this.status, {
      keepsEarly: loadingPlan !== undefined,
      log: this.#scopeLog,
      code: this.#code,
    })
    const explained = this.stalls.addTo(timed, this.#scopeLog, this.#code, isFromLoad)
    const pagePaths = new Map<string, string[]>()
    const placed = withScopeInfo(explained, this.#scopeLog, this.#code, pagePaths)
    const actionsEnd = this.stalls.frameAt(this.actionsEndMs)
    const whole = withMemory(placed, this.#memory, this.#scopeLog, this.#code, actionsEnd)
    const names = new CleanNames()
    const recording = runToEnd(shareable(whole, names))
    for (const [json, pagePath] of pagePaths) {
      const path = (JSON.parse(json) as string[]).map((name) => names.of(name))
      this.pagePaths.set(JSON.stringify(path), pagePath)
    }
    return recording
  }

  /** As of the latest frame that was recorded. 0 if it has no canvas. */
  canvasPixels(): number {
    const canvas = this.#scopeLog.findLast((entry) => 'canvas' in entry)?.canvas
    return canvas ? canvas.width * canvas.height : 0
  }

  /** The sampled JavaScript of what `toRecording` gave. */
  scriptOf(recording: Recording): ScriptProfile | undefined {
    return this.stalls.scriptOf(recording, this.#code)
  }

  #checked(areWhole: boolean): WholeFrame[] | undefined {
    if (this.#checkFrames.length === 0) return undefined
    return this.#checkFrames.flatMap(({ isWhole, ...frame }) => (isWhole === areWhole ? frame : []))
  }

  /** The number of the frame that follows the first `count` that drew. */
  #numberAfter(count: number): number {
    const known = Math.min(count, this.#earlyFrameEnds.length)
    return (this.#earlyFrameEnds[known - 1] ?? 0) + count - known
  }

  #engineNotes(firstKeptFrame: number): string[] {
    const { framesBeforeEngine, unhookedEngines } = this.status
    return [
      ...(framesBeforeEngine > firstKeptFrame ? [EARLY_NAMES] : []),
      ...(this.framesWithSlowWasm > firstKeptFrame ? [SLOW_WASM] : []),
      ...unhookedEngines.map(
        (name) =>
          `${name} draws here, but this version lacks what the profiler hooks, so its names are missing.`,
      ),
      ...this.unfoundEngines.map(
        (name) => `${name} is loaded, but was not found drawing, so no names come from it.`,
      ),
    ]
  }
}

function emptyHistory(): History {
  return new History(Infinity, resolveSettings({}).keepSlowest)
}

/** Of the frames that have not aged out. */
function oldestNumber(kept: KeptUnits): number {
  for (const { block, unit, outlier } of kept.units()) {
    if (!outlier && block.frameNumber[unit] >= 0) return block.frameNumber[unit]
  }
  return Infinity
}
