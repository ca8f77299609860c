// What one context has yet to send. It doesn't refer to the context, and so can outlive it.

import type { Logs } from '../stalls/stall-writer.js'
import type { Block } from '../../model/block.js'
import { MAX_SCOPES } from '../../model/history.js'
import { MemoryTally } from '../../model/memory-tally.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import type { FrameEntry } from '../../model/stall-log.js'
import { median } from '../../model/statistics.js'
import { TreeBatchWriter } from '../../model/tree-batch.js'
import type { Omissions } from '../../core/recorder/omissions.js'
import type { SessionFacts } from '../../core/recorder/session-facts.js'
import type { ContextStatus, ContextUpdate } from './protocol.js'
import type { CheckFrame, FrameEnd } from '../../model/drawn-frames.js'
import type { Rejection } from '../../model/failed-draws.js'

/** Sending this many takes the page about a millisecond. */
export const ROWS_PER_UPDATE = 1024
/** The same, for entries of the scene's log. */
const ENTRIES_PER_UPDATE = 24
const REJECTIONS_PER_UPDATE = 1000
const INTERVALS_KEPT = 30
const FEWEST_INTERVALS = 3

const UNSTARTED = {
  state: 'idle',
  startFrame: null,
  endFrame: null,
  startFailure: null,

  loss: null,
} satisfies Partial<ContextStatus>

export class Outbox implements Logs {
  readonly status: ContextStatus
  /** What has yet to be sent of it. */
  readonly scopeLog: ScopeLogEntry[] = []
  readonly memory = new MemoryTally()
  /** Oldest first. */
  readonly #batches: TreeBatchWriter[] = []
  readonly #checkFrames: CheckFrame[] = []
  readonly #frameEntries: FrameEntry[] = []
  #session: { facts: SessionFacts; omissions: Omissions } | null = null
  readonly #frameEnds: FrameEnd[] = []
  readonly #rejections: Rejection[] = []
  #intervalsMs: number[] = []
  #lastFrameEndMs = NaN

  #sentAccount = ''

  constructor(id: number, api: ContextStatus['api']) {
    this.status = {
      id,
      api,
      label: '',
      ...UNSTARTED,
      drawnFrames: 0,
      searchedFrames: 0,
      intervalMs: null,
      search: { attempt: 1, callers: [] },
      engines: [],
      framesBeforeEngine: 0,
      unhookedEngines: [],
      lateCompiles: 0,
      hasCleared: api === 'webgpu',
      framesOffPage: 0,
      isCollected: false,
    }
  }

  /** Call as the recording starts. */
  follow(facts: SessionFacts, omissions: Omissions): void {
    this.#session = { facts, omissions }
    this.status.startFrame = this.status.drawnFrames
  }

  /** Once a recording has finished and been sent: makes ready for another. */
  rewind(): void {
    Object.assign(this.status, UNSTARTED)
    this.#session = null

    this.#sentAccount = ''
    const lists = [
      this.#batches,
      this.#checkFrames,
      this.#frameEntries,
      this.#frameEnds,
      this.#rejections,
    ]
    for (const list of lists) list.length = 0
  }

  isFollowing(): boolean {
    return this.#session !== null
  }

  /** Call after each frame that drew, with the number that the recorder will give the next. */
  noteFrameEnd(nextNumber: number): void {
    const { drawnFrames, state } = this.status
    if (state === 'recording') {
      this.#frameEnds.push({ drawnFrames, nextNumber, ...this.#session!.facts.totals() })
    }
    const nowMs = performance.now()
    if (this.#lastFrameEndMs >= 0) this.#intervalsMs.push(nowMs - this.#lastFrameEndMs)
    this.#lastFrameEndMs = nowMs
    if (this.#intervalsMs.length > INTERVALS_KEPT) this.#intervalsMs.shift()
  }

  add(block: Block, row: number): void {
    const newest = this.#batches.at(-1)
    if (!newest || newest.rows >= ROWS_PER_UPDATE) this.#batches.push(new TreeBatchWriter())
    this.#batches.at(-1)!.add(block, row)
  }

  addFrame(entry: FrameEntry): void {
    this.#frameEntries.push(entry)
  }

  addRejection(rejection: Omit<Rejection, 'count'>): void {
    if (!this.#session) return
    const { reason, pass, drawnFrames } = rejection
    const same = this.#rejections.findLast(
      (each) =>
        each.drawnFrames === drawnFrames &&
        each.reason === reason &&
        each.pass?.label === pass?.label,
    )
    if (same) same.count++
    else if (this.#rejections.length < REJECTIONS_PER_UPDATE)
      this.#rejections.push({ ...rejection, count: 1 })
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

  take(withTrees: boolean): ContextUpdate {
    this.status.intervalMs = this.#medianIntervalMs()
    const update: ContextUpdate = { status: this.status }
    if (withTrees) update.trees = this.#batches.shift()?.finish()
    if (this.#checkFrames.length > 0) update.checkFrames = this.#checkFrames.splice(0)
    if (this.#frameEntries.length > 0) update.frameEntries = this.#frameEntries.splice(0)
    if (this.scopeLog.length > 0)
      update.scopeLogEntries = this.scopeLog.splice(0, ENTRIES_PER_UPDATE)
    if (this.#frameEnds.length > 0) update.frameEnds = this.#frameEnds.splice(0)
    if (this.#rejections.length > 0) update.rejections = this.#rejections.splice(0)
    if (!this.#session) return update
    update.memory = this.memory.take()
    const account = {
      facts: this.#session.facts.read(),
      faults: [...this.#session.omissions.faults],
    }
    const text = JSON.stringify(account)
    if (text !== this.#sentAccount) update.account = account
    this.#sentAccount = text
    return update
  }

  #medianIntervalMs(): number | null {
    return this.#intervalsMs.length < FEWEST_INTERVALS ? null : median(this.#intervalsMs)
  }
}
