// A context that has drawn, as seen from outside the page. What it has recorded is kept here, and so
// survives whatever happens to the page.

import type { ContextStatus, ContextUpdate } from '../agent/protocol.js'
import { History, type KeptUnits } from '../model/history.js'
import { runToEnd } from '../model/job.js'
import {
  MAX_WHOLE_FRAMES,
  type Recording,
  type RecordingFacts,
  type WholeFrame,
} from '../model/recording.js'
import type { SceneEntry } from '../model/scene-log.js'
import { UNMAPPED_CODE } from '../model/stack.js'
import { readUnitBatch } from '../model/unit-batch.js'
import { assembleWithPasses } from '../recorder/pass-snapshot.js'
import { resolveSettings } from '../recorder/settings.js'
import { HISTORY_FULL } from '../recorder/unit-builder.js'
import { readPageCode } from './code/page-code.js'
import type { Realm } from './driver.js'
import { surplusFrames, type Progress } from './progress.js'
import { withScene } from './with-scene.js'

const EARLY_NAMES =
  'The first frames may have been drawn before the engine was found, and named by shader.'

export class CapturedContext implements Progress {
  status: ContextStatus
  isGone = false
  isTakenAsWarm = false
  idleMs = 0
  /** Engines that are loaded beside it, where none was found on any context. */
  unfoundEngines: string[] = []
  lastDrawnRound: number
  readonly #history = new History(Infinity, resolveSettings({}).keepSlowest)
  #account: ContextUpdate['account']
  #wholeFrames: WholeFrame[] | undefined
  #wasCut = false
  readonly #sceneLog: SceneEntry[] = []
  #code = UNMAPPED_CODE

  constructor(
    status: ContextStatus,
    /** Empty for the page itself. The same in every run. */
    readonly realmName: string,
    readonly firstRound: number,
  ) {
    this.status = status
    this.lastDrawnRound = firstRound
  }

  receive(
    { status, account, units, wholeFrames, sceneEntries }: ContextUpdate,
    round: number,
  ): void {
    this.#sceneLog.push(...(sceneEntries ?? []))
    if (status.drawnFrames !== this.status.drawnFrames) this.lastDrawnRound = round
    this.status = status
    this.isGone ||= status.isCollected
    this.#account = account ?? this.#account
    if (wholeFrames) {
      this.#wholeFrames = [...(this.#wholeFrames ?? []), ...wholeFrames].slice(-MAX_WHOLE_FRAMES)
    }
    if (units && !readUnitBatch(units, this.#history)) this.#wasCut = true
  }

  /** Without this, its stacks go through no source map. */
  async readCode(realm: Realm): Promise<void> {
    const callers = this.#sceneLog.flatMap((entry) => ('place' in entry ? entry.place.callers : []))
    if (callers.length > 0) this.#code = await readPageCode(realm, callers)
  }

  /** Throws, saying why, if it holds nothing valid. Null if it was never started. */
  toRecording(): Recording | null {
    if (!this.#account) return null
    const { facts, faults } = this.#account
    const skipped = surplusFrames(this.status)
    const { provisionalFrames, engine } = this.status
    const notes = new Set(facts.notes)
    if (this.#wasCut) notes.add(HISTORY_FULL)
    if (engine && provisionalFrames > skipped) notes.add(EARLY_NAMES)
    for (const name of this.status.unhookedEngines) {
      notes.add(
        `${name} draws here, but this version lacks what the profiler hooks, so its names are missing.`,
      )
    }
    for (const name of this.unfoundEngines) {
      notes.add(`${name} is loaded, but was not found drawing, so no names come from it.`)
    }
    const snapshot = {
      ...withoutFirstFrames(this.#history.snapshot(), skipped),
      hasFrames: true,
      tailNs: NaN,
      stopNs: NaN,
      faults,
      facts: {
        ...facts,
        ...withoutFirstDrops(facts, skipped),
        warmupFrames: facts.warmupFrames + skipped,
        wholeFrames: this.#wholeFrames,
        notes: [...notes],
      },
    }
    return withScene(runToEnd(assembleWithPasses(snapshot)), this.#sceneLog, this.#code)
  }
}

/** Frames are numbered from 0 as they are recorded. On a page without frames, each burst is a unit. */
function withoutFirstFrames(kept: KeptUnits, count: number): KeptUnits {
  if (count === 0) return kept
  function* units(): ReturnType<KeptUnits['units']> {
    const hasFrames = [...kept.units()].some(({ block, unit }) => block.frameNumber[unit] >= 0)
    let passed = 0
    for (const reference of kept.units()) {
      passed = hasFrames
        ? Math.max(passed, reference.block.frameNumber[reference.unit] + 1)
        : passed + 1
      if (passed > count) yield reference
    }
  }
  return { rows: kept.rows, isWhole: false, units }
}

function withoutFirstDrops(facts: RecordingFacts, count: number): Partial<RecordingFacts> {
  const dropped = { ...facts.dropped }
  for (const { number, cause } of facts.droppedFrames) if (number < count) dropped[cause]--
  return { dropped, droppedFrames: facts.droppedFrames.filter(({ number }) => number >= count) }
}
