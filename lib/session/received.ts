// Adds up what one context sends from the page, round by round.

import { resolveSettings } from '../core/recorder/settings.js'
import type { CheckFrame, FrameEnd } from '../model/drawn-frames.js'
import type { Rejection } from '../model/failed-draws.js'
import { History, MAX_SCOPES } from '../model/history.js'
import { appendStep, type MemoryLog } from '../model/memory-tally.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import type { FrameEntry } from '../model/stall-log.js'
import { readTreeBatch } from '../model/tree-batch.js'
import type { ContextStatus, ContextUpdate } from '../page/agent/protocol.js'
import type { RawCapture, SessionCapture } from '../process/raw-capture.js'

/** Of each list that has an entry for a frame. A frame has at least two scopes, so its entries outlast it. */
const MAX_ENTRIES = MAX_SCOPES

/** What the session knows, and the page doesn't. */
export type OutsideFacts = Pick<
  SessionCapture,
  'warmUp' | 'unfoundEngines' | 'framesWithSlowWasm' | 'pausesMs' | 'thread' | 'actionsEndNumber'
> &
  Profiles

/** What the browser's own profilers gave. */
export type Profiles = Pick<SessionCapture, 'samples' | 'heap'>

export class Received {
  status: ContextStatus
  readonly frameEntries: FrameEntry[] = []

  readonly #history = new History(Infinity, resolveSettings({}).keepSlowest)
  readonly #frameEnds: FrameEnd[] = []
  readonly #checkFrames: CheckFrame[] = []
  readonly #rejections: Rejection[] = []
  #account: ContextUpdate['account']
  #memory: MemoryLog = { isPartial: false, steps: [] }
  #wasCut = false

  /** The page sends each part of its scopes' log only once, so a later recording goes on with the earlier's. */
  constructor(
    status: ContextStatus,
    readonly scopeLog: ScopeLogEntry[] = [],
  ) {
    this.status = status
  }

  add(update: ContextUpdate): void {
    const { status, account, trees, memory } = update
    this.status = status
    this.#account = account ?? this.#account
    this.scopeLog.push(...(update.scopeLogEntries ?? []))
    append(this.frameEntries, update.frameEntries)
    append(this.#frameEnds, update.frameEnds)
    append(this.#checkFrames, update.checkFrames)
    append(this.#rejections, update.rejections)
    for (const step of memory?.steps ?? []) appendStep(this.#memory.steps, step)
    this.#memory = { ...this.#memory, ...memory, steps: this.#memory.steps }
    if (trees && !readTreeBatch(trees, this.#history)) this.#wasCut = true
  }

  /** Null if its recording never started. */
  capture(facts: OutsideFacts): RawCapture | null {
    if (!this.#account) return null
    const { status, scopeLog, frameEntries } = this
    const trees = this.#history.snapshot()
    return {
      snapshot: { ...trees, ...this.#account, hasFrames: true, tailNs: NaN, stopNs: NaN },
      scopeLog,
      frameEntries,
      memory: this.#memory,
      engines: status.engines,
      session: {
        ...facts,
        counts: countsOf(status),
        frameEnds: this.#frameEnds,
        checkFrames: this.#checkFrames,
        rejections: this.#rejections,
        wasCut: this.#wasCut,
        unhookedEngines: status.unhookedEngines,
      },
    }
  }
}

export function countsOf(status: ContextStatus): SessionCapture['counts'] {
  const { drawnFrames, startFrame, endFrame, searchedFrames, framesBeforeEngine } = status
  const isSearching = status.search !== null
  return { drawnFrames, startFrame, endFrame, searchedFrames, framesBeforeEngine, isSearching }
}

export function append<Entry>(list: Entry[], entries: Entry[] = []): void {
  for (const entry of entries) list.push(entry)
  if (list.length > MAX_ENTRIES) list.splice(0, MAX_ENTRIES / 10)
}
