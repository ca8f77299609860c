// What one context has yet to send. It doesn't refer to the context, and so can outlive it.

import type { Logs } from '../stalls/stall-writer.js'
import type { Block } from '../../model/block.js'
import { MAX_SCOPES } from '../../model/history.js'
import { MemoryTally } from '../../model/memory-tally.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import type { FrameEntry } from '../../model/stall-log.js'
import { median } from '../../model/statistics.js'
import { UnitBatchWriter } from '../../model/unit-batch.js'
import type { Omissions } from '../../core/recorder/omissions.js'
import type { SessionFacts } from '../../core/recorder/session-facts.js'
import type { CheckFrame, ContextStatus, ContextUpdate, EarlyCounts } from './protocol.js'

/** Sending this many takes the page about a millisecond. */
export const ROWS_PER_UPDATE = 1024
/** The same, for entries of the scene's log. */
const ENTRIES_PER_UPDATE = 24
const INTERVALS_KEPT = 30
const FEWEST_INTERVALS = 3

const UNSTARTED = {
  state: 'warming',
  loadingFrames: 0,
  recordedFrames: 0,
  provisionalFrames: 0,
  isSettling: true,
  frameLimit: null,
  startFailure: null,
  rejections: undefined,
  loss: null,
} satisfies Partial<ContextStatus>

export class Outbox implements Logs {
  readonly status: ContextStatus
  /** What has yet to be sent of it. */
  readonly scopeLog: ScopeLogEntry[] = []
  readonly memory = new MemoryTally()
  /** Oldest first. */
  readonly #batches: UnitBatchWriter[] = []
  readonly #checkFrames: CheckFrame[] = []
  readonly #frameEntries: FrameEntry[] = []
  #session: { facts: SessionFacts; omissions: Omissions } | null = null
  readonly #earlyFrameEnds: number[] = []
  #early: EarlyCounts | undefined
  #intervalsMs: number[] = []
  #lastFrameEndMs = NaN
  #warmupFrames = 0
  #sentAccount = ''

  constructor(id: number, api: ContextStatus['api']) {
    this.status = {
      id,
      api,
      label: '',
      ...UNSTARTED,
      drawnFrames: 0,
      intervalMs: null,
      search: { attempt: 1, callers: [] },
      engines: [],
      framesBeforeEngine: 0,
      unhookedEngines: [],
      lateCompiles: 0,
      hasCleared: api === 'webgpu',
      isCollected: false,
    }
  }

  /** Call as the recording starts. */
  follow(facts: SessionFacts, omissions: Omissions): void {
    this.#session = { facts, omissions }
    this.#warmupFrames = this.status.drawnFrames
  }

  /** Once a recording has finished and been sent: makes ready for another. */
  rewind(): void {
    Object.assign(this.status, UNSTARTED)
    this.#session = null
    this.#early = undefined
    this.#sentAccount = ''
    for (const list of [this.#batches, this.#checkFrames, this.#frameEntries]) list.length = 0
    this.#earlyFrameEnds.length = 0
  }

  isFollowing(): boolean {
    return this.#session !== null
  }

  /** Call after a frame that may be left out, with the number that the next will have. */
  noteEarlyFrame(nextNumber: number): void {
    this.#earlyFrameEnds.push(nextNumber)
    const { blockedNsByCall, framesBySource, unmeasured, cutScopes } = this.#session!.facts.read()
    this.#early = {
      blockedNsByCall,
      framesBySource,
      unmeasured: unmeasured && { ...unmeasured },
      cutScopes,
    }
  }

  noteFrameEnd(): void {
    const nowMs = performance.now()
    if (this.#lastFrameEndMs >= 0) this.#intervalsMs.push(nowMs - this.#lastFrameEndMs)
    this.#lastFrameEndMs = nowMs
    if (this.#intervalsMs.length > INTERVALS_KEPT) this.#intervalsMs.shift()
  }

  add(block: Block, row: number): void {
    const newest = this.#batches.at(-1)
    if (!newest || newest.rows >= ROWS_PER_UPDATE) this.#batches.push(new UnitBatchWriter())
    this.#batches.at(-1)!.add(block, row)
  }

  addFrame(entry: FrameEntry): void {
    this.#frameEntries.push(entry)
  }

  addCheckFrame(frame: CheckFrame): void {
    this.#checkFrames.push(frame)
  }

  /** The rows that the next update would hold. */
  nextRows(): number {
    return this.#batches[0]?.rows ?? 0
  }

  waitingBatches(): number {
    return Math.max(this.#batches.length, Math.ceil(this.scopeLog.length / ENTRIES_PER_UPDATE))
  }

  /** Whoever was collecting has gone. */
  isOverflowing(): boolean {
    return this.#batches.length * ROWS_PER_UPDATE > MAX_SCOPES
  }

  take(withUnits: boolean): ContextUpdate {
    this.status.intervalMs = this.#medianIntervalMs()
    const update: ContextUpdate = { status: this.status }
    if (withUnits) update.units = this.#batches.shift()?.finish()
    if (this.#checkFrames.length > 0) update.checkFrames = this.#checkFrames.splice(0)
    if (this.#frameEntries.length > 0) update.frameEntries = this.#frameEntries.splice(0)
    if (this.scopeLog.length > 0)
      update.scopeLogEntries = this.scopeLog.splice(0, ENTRIES_PER_UPDATE)
    if (this.#earlyFrameEnds.length > 0) update.earlyFrameEnds = this.#earlyFrameEnds.splice(0)
    if (!this.#session) return update
    update.memory = this.memory.take()
    const facts = this.#session.facts.read()
    facts.warmupFrames = this.#warmupFrames
    const account = { facts, faults: [...this.#session.omissions.faults], early: this.#early }
    const text = JSON.stringify(account)
    if (text !== this.#sentAccount) update.account = account
    this.#sentAccount = text
    return update
  }

  #medianIntervalMs(): number | null {
    return this.#intervalsMs.length < FEWEST_INTERVALS ? null : median(this.#intervalsMs)
  }
}
