// One context or device of the page, with the recorder that the agent has put on it. It counts
// frames, and starts and stops between them as its orders say. It knows of no warm-up.
// Only the context keeps it alive.

import { blockedNs } from '../../analysis/pace.js'
import type { Backend } from '../../api/profiler.js'
import type { Engine } from '../scopes/engine-names.js'
import type { WorkKind, WorkObserver } from '../scopes/work.js'
import type { TickGate } from '../frames/tick-gate.js'
import { tickStartMs } from '../frames/ticks.js'
import { SEARCHED } from '../../model/faults.js'
import type { Block } from '../../model/block.js'
import type { DrawCheck } from '../../model/failed-draws.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import { Recorder } from '../../core/recorder/recorder.js'
import type { Session } from '../../core/recorder/session.js'
import { resolveSettings } from '../../core/recorder/settings.js'
import { DistortionCheck } from './distortion-check.js'
import { EngineSearch, type Drawing } from './engine-search.js'
import { ExtraFrames, type ExtraFramesOrder, type FrameWatcher } from '../frames/extra-frames.js'
import type { Outbox } from './outbox.js'
import type { Pauses } from './pauses.js'
import type { ContextStatus, Orders } from './protocol.js'
import type { Player, Turns } from './turns.js'
import { type FreezeOrder, type Answer, CONTEXT_LOST } from '../../model/edits.js'
import { CannotReplay, type FrameSource } from '../replay/frame.js'
import { Freezer, type Question } from '../replay/freezer.js'
import type { Timer } from '../../core/timers/timer.js'
import type { Marks } from '../../model/marks.js'
import type { Undo } from '../hooks/wraps.js'

/** In software, one frame of a real app can take tens of seconds. */
const GIVE_UP_MS = 60_000

const OVERFLOWED =
  'The recording was stopped early, with 1,000,000 scopes waiting to leave the page.'

/** What differs between WebGL and WebGPU. */
export interface Attached extends Partial<Drawing> {
  backend: Backend
  label(): string
  /** Whether its canvas is known to be displayed. */
  isShown?(): boolean
  /** Whether it has a canvas that is in a document, displayed or not. */
  isOnPage?(): boolean
  /** Whether that is in an element at all, as it stays when a whole part of the page is removed. */
  isPlaced?(): boolean
  frames: FrameSource
  /** The cheapest timer with which each call still gets its scope. */
  createScopeTimer(marks: Marks): Timer
  /** Undefined if no call of the page's has failed. Finding that out waits for the GPU. */
  beginDrawCheck?(): FrameWatcher<DrawCheck> | undefined
  finish: Player['finish']
  undo(): void
}

export class RecordedContext implements RecorderObserver, WorkObserver {
  /** Trees are sent out as they finish, so the page keeps none. */
  readonly recorder = new Recorder({
    ...resolveSettings({ keepFrames: 1, keepSlowest: 0 }),
    giveUpMs: GIVE_UP_MS,
  })
  readonly status: ContextStatus
  readonly logs: Outbox
  readonly #orders: () => Orders
  readonly #attached: Attached
  readonly #search: EngineSearch
  #check: DistortionCheck | undefined
  readonly #freezer: Freezer
  #extraFrames: Pick<ExtraFrames<unknown>, 'afterFrame' | 'end'> | undefined
  /** Their trees may finish after the extra frames are over. */
  readonly #extraSessions = new WeakSet<Session>()
  #afterDrawnFrame: (() => void) | undefined
  /** In the running frame, or burst of work outside frames. */
  #hasWorked = false
  #hasDrawn = false
  #hasFrames = false
  #hasAppFrames = false
  #wasOnPage = false
  /** A start that failed is tried again after ever more frames, as a lost context may come back. */
  #nextStartFrame = 0
  /** How many frames it had drawn when the page let go of it. */
  #framesAtRelease: number | undefined

  constructor(
    outbox: Outbox,
    orders: () => Orders,
    pauses: Pauses,
    gate: TickGate,
    attach: (self: RecordedContext) => Attached,
  ) {
    this.status = outbox.status
    this.logs = outbox

    this.#orders = orders
    this.#search = new EngineSearch(this.status, pauses, {
      program: () => this.#attached.program?.() ?? null,
      isNamed: () => this.#attached.isNamed?.() ?? true,
      useEngine: (engine, likely) => this.#attached.useEngine?.(engine, likely),
    })
    this.recorder.observe(this)
    this.#attached = attach(this)
    this.#freezer = new Freezer(this.#attached.frames, gate, () => this.#startScopes())
    this.followOrders()
  }

  beforeWork(kind: WorkKind): void {
    const isFirst = !this.#hasWorked
    this.#hasWorked = true
    this.#hasDrawn ||= kind !== 'transfer'
    if (kind === 'clear') this.status.hasCleared = true
    // Ahead of the search, whose pause needs a scope if this frame is to be recorded.
    const isOpening = isFirst && !this.recorder.isInFrame()
    if (isOpening) this.#startIfDue()
    this.#search.beforeWork(kind, this.#orders())
    if (!isOpening) return
    if (!Number.isNaN(tickStartMs) && !this.#hasAppFrames) this.#check?.beforeFrame()
    // Unless an automatic frame is about to begin, nothing else will tell us when this is over.
    void Promise.resolve().then(() => this.recorder.isInFrame() || setTimeout(this.#afterBurst))
  }

  beforeAppFrame(): void {
    this.#hasAppFrames = true
    if (this.recorder.isInFrame()) return
    this.#startIfDue()
    this.#check?.beforeFrame()
  }

  afterFrame(): void {
    this.#hasFrames ||= this.#hasDrawn
    this.#endWork(this.#hasDrawn)
  }

  onTree(block: Block, row: number, session: Session): void {
    if (this.#extraSessions.has(session)) return
    const { spans, frameNumber, trees } = block
    const number = frameNumber[trees - 1]
    if (!this.#check?.holds(number)) return this.logs.add(block, row)
    if (number < 0) return
    const times = {
      gpuNs: spans.gpuNs(row),
      cpuNs: spans.cpuNs(row),
      blockedNs: blockedNs(spans, row),
    }
    this.logs.addCheckFrame({ number, ...times, isWhole: this.#check.isWhole(number) })
  }

  offerEngine(candidate: object, likely: Engine[]): void {
    // Breakpoints take effect before the order that tells of them, and may outlast it.
    this.#noteSearchedFrame()
    this.#search.offer(candidate, likely)
  }

  /** The debugger has slowed the running frame. */
  dropSearchedFrame(): void {
    this.recorder.spoil(SEARCHED)
    this.#noteSearchedFrame()
  }

  takeTurns(turns: Turns): void {
    const { id } = this.status
    const player = {
      id,
      frameNumber: () => this.recorder.frameNumber,
      finish: this.#attached.finish,
    }
    this.#afterDrawnFrame = () => turns.afterFrame(player)
  }

  /** Call when new ones have come. */
  followOrders(): void {
    const { keepsLastFrame, isStopping } = this.#orders()
    this.#freezer.keepLast(
      !isStopping && keepsLastFrame?.loopingIds.includes(this.status.id) === false,
    )
  }

  renew(): void {
    this.#freezer.renew()
  }

  /** Only once it has stopped. */
  askFrame(
    order: FreezeOrder,
    question: Question,
    detail: unknown,
  ): Promise<Answer<unknown>> | undefined {
    return this.recorder.writer && !this.#freezer.isAsked()
      ? undefined
      : this.#freezer.ask(order, question, detail)
  }

  thaw(): void {
    this.#extraFrames?.end()
    this.#freezer.thaw()
  }

  /** Only once it has stopped. Undefined if no call has failed. */
  checkDraws(order: ExtraFramesOrder): Promise<DrawCheck> | undefined {
    const check = this.recorder.writer ? undefined : this.#attached.beginDrawCheck?.()
    if (!check) return undefined
    const stopScopes = this.#startScopes()
    const frames = new ExtraFrames(order, check, () => {
      this.#extraFrames = undefined
      stopScopes()
    })
    this.#extraFrames = frames
    return frames.result
  }

  stopIfDue(): void {
    if (this.#extraFrames || this.#freezer.isAsked()) return
    const { wanted, isStopping, checksDistortion } = this.#orders()
    const { status } = this
    const { from = Infinity, to = Infinity } = wanted[status.id] ?? {}
    const isOverflowing = this.logs.isOverflowing()
    if (isOverflowing) this.recorder.session?.omissions.note(OVERFLOWED)
    if (!isStopping && status.drawnFrames < to && !isOverflowing) return
    // WebGPU can time only passes, and doing so changes none of them.
    const wantsCheck = status.api === 'webgl' && checksDistortion && !isOverflowing
    const frames = Math.min(status.drawnFrames, to) - from
    if (wantsCheck && status.state === 'recording' && DistortionCheck.isPossible(frames)) {
      status.state = 'stopping'
      status.endFrame = status.drawnFrames
      this.logs.memory.stopRecording()
      this.#check = new DistortionCheck(this.recorder, frames)
    }
    if (!wantsCheck || (this.#check?.isOver(status.intervalMs ?? 0) ?? true)) this.#stop()
  }

  /** Call ahead of the page's `loseContext()` or `destroy()`. */
  beforeRelease(): void {
    if (!this.#attached.backend.isLost()) this.#framesAtRelease ??= this.status.drawnFrames
  }

  afterRestore(): void {
    this.#framesAtRelease = undefined
  }

  /** Once a recording has finished, ahead of another. */
  rewind(): void {
    this.thaw()
    this.#check = undefined
    this.#nextStartFrame = 0
  }

  dispose(): void {
    this.thaw()
    this.#stop()
    this.#attached.undo()
    this.recorder.dispose()
    this.#attached.backend.dispose()
  }

  /** For frames that follow the recording, and are not sent. */
  #startScopes(): Undo {
    if (this.#attached.backend.isLost()) throw new CannotReplay(CONTEXT_LOST)
    this.#check = undefined
    this.recorder.start((marks) => this.#attached.createScopeTimer(marks))
    this.#extraSessions.add(this.recorder.session!)
    return () => this.recorder.stop()
  }

  #afterBurst = (): void => {
    if (this.#hasWorked && !this.recorder.isInFrame()) {
      this.#endWork(this.#hasDrawn && !this.#hasFrames)
    }
  }

  #endWork(countsAsFrame: boolean): void {
    const { status } = this
    if (countsAsFrame && (status.search || status.id in this.#orders().listenedAttempts)) {
      this.#noteSearchedFrame()
    }
    if (this.#hasDrawn) this.#search.afterFrame()
    this.#hasWorked = false
    this.#hasDrawn = false
    if (!countsAsFrame) return
    // Logging slows a frame as the search does.
    if (this.#freezer.afterFrame()) this.#noteSearchedFrame()
    this.#extraFrames?.afterFrame()
    status.drawnFrames++
    this.#followCanvas()
    this.#check?.afterFrame()
    if (!this.#orders().wanted[status.id]) status.label = this.#attached.label()
    this.logs.noteFrameEnd(this.recorder.frameNumber)
    this.stopIfDue()
    // Here, between frames, what starting costs is billed to none.
    this.#startIfDue()
    this.#afterDrawnFrame?.()
  }

  /** One that was never on the page may be drawn for its pixels alone. */
  #followCanvas(): void {
    const isOnPage = this.#attached.isOnPage?.() ?? false
    this.#wasOnPage ||=
      isOnPage || (this.status.isLate === true && this.#attached.isPlaced?.() === true)
    this.status.framesOffPage = this.#wasOnPage && !isOnPage ? this.status.framesOffPage + 1 : 0
  }

  /** Once the wanted frames have begun, a search for some other context's engine doesn't put them off. */
  #noteSearchedFrame(): void {
    const { status } = this
    const { from = Infinity } = this.#orders().wanted[status.id] ?? {}
    if (status.drawnFrames <= from) status.searchedFrames = status.drawnFrames + 1
  }

  #startIfDue(): void {
    const { status, recorder } = this
    const { isRecording, isStopping } = this.#orders()
    if (status.state !== 'idle' || !isRecording || isStopping) return
    if (recorder.writer || status.drawnFrames < this.#nextStartFrame) return
    try {
      recorder.start((marks) => this.#attached.backend.createTimer(marks))
    } catch (error) {
      // A lost context, such as a library's throw-away probe, must not end the others' recording.
      status.startFailure = (error as Error).message
      this.#nextStartFrame = 2 * status.drawnFrames + 1
      return this.#noteLoss()
    }
    Object.assign(status, { state: 'recording', startFailure: null, loss: null })
    this.logs.follow(recorder.session!.facts, recorder.session!.omissions)
  }

  #noteLoss(): void {
    const { backend, isShown } = this.#attached
    const framesSince = this.status.drawnFrames - (this.#framesAtRelease ?? NaN)
    // A page that goes on drawing to a canvas that it shows has not done with it.
    if (framesSince <= 1 || (framesSince > 1 && isShown?.() === false))
      this.status.loss = 'released'
    else if (backend.isLost()) this.status.loss = isShown?.() ? 'shown' : 'not shown'
  }

  #stop(): void {
    const { status } = this
    this.#noteLoss()
    if (!this.recorder.writer) {
      if (status.state === 'idle') status.state = 'finished'
      return
    }
    status.state = 'stopping'
    status.endFrame ??= status.drawnFrames
    this.recorder.stop()
    this.#attached.backend.onStop()
    void this.recorder.session!.snapshot().then(() => (status.state = 'finished'))
  }
}
