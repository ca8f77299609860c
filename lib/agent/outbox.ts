// What one context has yet to tell. It doesn't refer to the context, and so can outlive it.

import type { Block } from '../model/block.js'
import { MAX_SCOPES } from '../model/history.js'
import type { WholeFrame } from '../model/recording.js'
import type { SceneEntry } from '../model/scene-log.js'
import { median } from '../model/statistics.js'
import { UnitBatchWriter } from '../model/unit-batch.js'
import type { Omissions } from '../recorder/omissions.js'
import type { SessionFacts } from '../recorder/session-facts.js'
import type { ContextStatus, ContextUpdate } from './protocol.js'

/** Sending this many takes the page about a millisecond. */
export const ROWS_PER_UPDATE = 1024
/** The same, for entries of the scene's log. */
const ENTRIES_PER_UPDATE = 24
const INTERVALS_KEPT = 30
const FEWEST_INTERVALS = 3

export class Outbox {
  readonly status: ContextStatus
  /** What has yet to be sent of it. */
  readonly sceneLog: SceneEntry[] = []
  /** Oldest first. */
  readonly #batches: UnitBatchWriter[] = []
  readonly #wholeFrames: WholeFrame[] = []
  #session: { facts: SessionFacts; omissions: Omissions } | null = null
  #intervalsMs: number[] = []
  #lastFrameEndMs = NaN
  #warmupFrames = 0
  #sentAccount = ''

  constructor(id: number, api: ContextStatus['api']) {
    this.status = {
      id,
      api,
      label: '',
      state: 'warming',
      drawnFrames: 0,
      recordedFrames: 0,
      provisionalFrames: 0,
      isSettling: true,
      frameLimit: null,
      intervalMs: null,
      search: { attempt: 1, callers: [] },
      engine: null,
      unhookedEngines: [],
      startFailure: null,
      isCollected: false,
    }
  }

  /** Call as the recording starts. */
  follow(facts: SessionFacts, omissions: Omissions): void {
    this.#session = { facts, omissions }
    this.#warmupFrames = this.status.drawnFrames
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

  addWholeFrame(frame: WholeFrame): void {
    this.#wholeFrames.push(frame)
  }

  /** The rows that the next update would hold. */
  nextRows(): number {
    return this.#batches[0]?.rows ?? 0
  }

  waitingBatches(): number {
    return Math.max(this.#batches.length, Math.ceil(this.sceneLog.length / ENTRIES_PER_UPDATE))
  }

  /** Whoever was collecting has gone. */
  isOverflowing(): boolean {
    return this.#batches.length * ROWS_PER_UPDATE > MAX_SCOPES
  }

  take(withUnits: boolean): ContextUpdate {
    this.status.intervalMs = this.#medianIntervalMs()
    const update: ContextUpdate = { status: this.status }
    if (withUnits) update.units = this.#batches.shift()?.finish()
    if (this.#wholeFrames.length > 0) update.wholeFrames = this.#wholeFrames.splice(0)
    if (this.sceneLog.length > 0) update.sceneEntries = this.sceneLog.splice(0, ENTRIES_PER_UPDATE)
    if (!this.#session) return update
    const facts = this.#session.facts.read()
    facts.warmupFrames = this.#warmupFrames
    const account = { facts, faults: [...this.#session.omissions.faults] }
    const text = JSON.stringify(account)
    if (text !== this.#sentAccount) update.account = account
    this.#sentAccount = text
    return update
  }

  #medianIntervalMs(): number | null {
    return this.#intervalsMs.length < FEWEST_INTERVALS ? null : median(this.#intervalsMs)
  }
}
