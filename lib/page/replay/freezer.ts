// Logs a frame of one context, holds the page back, and answers questions about that frame. Between
// two answers all is as the page left it, so the page may go on at any moment. If it draws anyway,
// as on a timer, its next frame takes the place of this one.

import {
  type FreezeOrder,
  type Answer,
  CONTEXT_LOST,
  NOT_DRAWN,
  NO_FRAME,
  isWithin,
} from '../../model/edits.js'
import { ExtraFrames } from '../frames/extra-frames.js'
import { Lease } from '../frames/lease.js'
import type { TickGate } from '../frames/tick-gate.js'
import type { Undo } from '../hooks/wraps.js'
import { type FrameSource, type FrameLog, CannotReplay, reasonOf } from './frame.js'
import { FrozenFrame } from './frozen-frame.js'
import { Looks } from './looks.js'

/** The page is let go when nobody has been heard from for so long. */
const HOLD_SECONDS = 5

/** `look` and `unused` need no replay. */
export type Question =
  | 'parts'
  | 'time'
  | 'compare'
  | 'count'
  | 'pictures'
  | 'keepsPicture'
  | 'tryFix'
  | 'shading'
  | 'shaders'
  | 'countRuns'
  | 'blindDraws'
  | 'look'
  | 'unused'

export class Freezer {
  readonly #source: FrameSource
  readonly #gate: TickGate
  readonly #startScopes: () => Undo
  #stopWatching: Undo | undefined
  #log: FrameLog | undefined
  /** Set once the log has been closed. */
  #frame: FrozenFrame | undefined
  /** The log that a question is using, which outlives its frame until that is answered. */
  #busyLog: FrameLog | undefined
  /** From the first question until the thaw. */
  #asked: { lease: Lease; stopScopes: Undo } | undefined
  #release: Undo | undefined
  #waiting: ExtraFrames<void> | undefined
  /** Why the latest frame couldn't be kept. */
  #fault: string | undefined
  /** From the first look until the thaw. */
  #looks: Looks | undefined
  #isKeepingLast = false
  #answering: Promise<unknown> = Promise.resolve()

  /** `startScopes` runs the recorder, only so that each call has its path. */
  constructor(source: FrameSource, gate: TickGate, startScopes: () => Undo) {
    this.#source = source
    this.#gate = gate
    this.#startScopes = startScopes
  }

  isAsked(): boolean {
    return this.#asked !== undefined
  }

  /** While it is on, each frame is logged, in case the page draws no other. */
  keepLast(isOn: boolean): void {
    this.#isKeepingLast = isOn
    if (isOn) this.#watch()
    else if (!this.#frame && !this.#asked) this.thaw()
  }

  /** Call after each frame that drew. Returns whether that was logged. */
  afterFrame(): boolean {
    const log = this.#log
    // The page may have more calls to make after a frame that it marked itself.
    if (log && !this.#frame)
      void Promise.resolve().then(() => log === this.#log && this.#close(log))
    return log !== undefined
  }

  /** It waits for a frame if it has none that fits the order. Never rejects. */
  async ask(order: FreezeOrder, question: Question, detail?: unknown): Promise<Answer<unknown>> {
    try {
      this.#asked ??= {
        stopScopes: this.#startScopes(),
        lease: new Lease(HOLD_SECONDS, () => this.thaw()),
      }
      const asked = this.#asked
      const answering = this.#answering.then(async () => {
        if (asked === this.#asked) await this.#awaitFrame(order)
        if (asked !== this.#asked) throw new CannotReplay('the page was let go')
        if (this.#log!.risk && !order.isExperiment) throw new CannotReplay(this.#log!.risk)
        return this.#answer(question, detail)
      })
      this.#answering = answering.catch(() => {})
      return { value: await answering }
    } catch (error) {
      return { fault: reasonOf(error) }
    }
  }

  /** Whoever froze it is still there. */
  renew(): void {
    this.#asked?.lease.renew()
  }

  /** Lets the page go on. */
  thaw(): void {
    const asked = this.#asked
    this.#asked = undefined
    this.#isKeepingLast = false
    this.#waiting?.end()
    this.#looks?.undo()
    this.#looks = undefined
    this.#drop()
    this.#stopWatching?.()
    this.#stopWatching = undefined
    asked?.lease.undo()
    asked?.stopScopes()
  }

  async #answer(question: Question, detail: unknown): Promise<unknown> {
    const [frame, log] = [this.#frame!, this.#log!]
    this.#release ??= this.#gate.hold()
    this.#busyLog = log
    try {
      if (question === 'unused') return this.#source.unused()
      if (question === 'look')
        return await (this.#looks ??= new Looks()).look(log, await frame.canvas())
      await frame.check()
      return await frame[question](detail as never)
    } finally {
      this.#busyLog = undefined
      if (log === this.#log) frame.settle()
      else log.dispose()
    }
  }

  async #awaitFrame(order: FreezeOrder): Promise<void> {
    const old = order.isNext ? this.#frame : undefined
    const isDone = () =>
      this.#frame !== undefined && this.#frame !== old && hasAny(this.#log!, order.paths)
    if (isDone()) return
    this.#watch()
    this.#fault = undefined
    // Another context may be holding the page back.
    const endPassing = this.#gate.letPass()
    this.#waiting = new ExtraFrames(order, { isDone, finish: () => {} }, endPassing)
    await this.#waiting.result
    this.#waiting = undefined
    if (this.#source.isLost?.()) throw new CannotReplay(CONTEXT_LOST)
    if (!isDone()) throw new CannotReplay(this.#fault ?? (this.#frame ? NOT_DRAWN : NO_FRAME))
  }

  #close(log: FrameLog): void {
    log.attempt(() => (this.#frame = new FrozenFrame(log)))
    this.#fault = log.fault ?? this.#fault
    if (log.fault) this.#drop()
    else if (this.#asked) this.#release = this.#gate.hold()
    this.#waiting?.afterFrame()
  }

  #watch(): void {
    this.#stopWatching ??= this.#source.watch(this.#logOfCall, () => this.#log)
  }

  #logOfCall = (): FrameLog | undefined => {
    if (this.#frame) this.#drop()
    if (!this.#log) this.#looks?.beforeFrame()
    if (this.#isKeepingLast || this.#asked) return (this.#log ??= this.#source.beginLog())
    // The wrappers on every call must not stay for the frames that are measured.
    this.thaw()
    return undefined
  }

  #drop(): void {
    const [log, frame] = [this.#log, this.#frame]
    this.#release?.()
    this.#log = this.#frame = this.#release = undefined
    if (!log) return
    frame?.settle()
    if (frame) log.attempt(() => this.#looks?.afterLog(log))
    log.isStale = true
    if (log !== this.#busyLog) log.dispose()
  }
}

function hasAny({ parts }: FrameLog, paths: string[][]): boolean {
  return (
    paths.length === 0 ||
    [...parts.values()].some(({ path }) => paths.some((outer) => isWithin(path, outer)))
  )
}
