// Keeps a WebGPU frame open while the page awaits the GPU, in case more passes follow. Timestamps
// time only passes, so unlike a timer query an open frame bills no idle time.

import { currentTurn } from './ticks.js'
import type { GpuWait, Turn } from './turn.js'
import { BLOCKED_NS } from '../../model/counters.js'
import { NS_PER_MS } from '../../model/recording.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { AutoFrames, type FrameKeeper } from './auto-frames.js'
import type { WorkKind, WorkObserver } from '../scopes/work.js'

/** A frame that goes on past either of these is a loop that never returns to what started it. */
const MAX_AWAITS = 64
const MAX_REPEATING_MS = 2000

/** It must hear of work before any other observer, since work may end the frame that was waiting. */
export class AwaitedFrames implements FrameKeeper, RecorderObserver, WorkObserver {
  readonly frames: AutoFrames
  readonly #recorder: Recorder
  readonly #stopObserving: () => void
  /** What the frame has asked for, and not yet heard of before the running turn. */
  #waits: GpuWait[] = []
  /** When the frame's last turn with work in it ended. NaN unless the frame is waiting. */
  #pausedMs = NaN
  /** Script that has run since then, between two awaits. */
  #scriptMs = 0
  #startMs = 0
  #awaits = 0
  /** Whether something starts its frames, so that one may hold the same pass again after an await. */
  #hasStarter = false
  /** The first pass of each of the frame's turns. */
  readonly #firstPasses = new Set<string>()
  #namedTurn: Turn | null = null
  #firstPass = ''

  constructor(recorder: Recorder) {
    this.#recorder = recorder
    this.#stopObserving = recorder.observe(this)
    this.frames = new AutoFrames(recorder, this)
  }

  beforeWork(_: WorkKind, name: string = ''): void {
    const turn = currentTurn()
    if (turn === this.#namedTurn) return
    this.#namedTurn = turn
    // A label may count the loop's turns.
    this.#firstPass = name.replace(/\d+/g, '')
    this.#resumeOrEnd(turn, this.#firstPasses.has(this.#firstPass))
    this.#firstPasses.add(this.#firstPass)
  }

  /** Notified ahead of `AutoFrames`, as it was observing first. */
  beforeAppScope(name: string): void {
    if (!Number.isNaN(this.#pausedMs)) this.beforeWork('draw', name)
  }

  beforeAppFrame(): void {
    this.#endWaitingFrame()
  }

  beforeStop(): void {
    this.#endWaitingFrame()
  }

  afterFrameBegin(turn: Turn): void {
    const { source, startMs, isTick } = turn
    this.#startMs = startMs
    this.#awaits = 0
    this.#hasStarter =
      isTick || (source !== 'await' && this.frames.loops.isLooping(source, startMs))
    this.#firstPasses.clear()
    if (turn === this.#namedTurn) this.#firstPasses.add(this.#firstPass)
    this.#waits = []
  }

  keepsFrame(turn: Turn): boolean {
    if (!this.#takeWaits(turn)) return false
    this.#pausedMs = performance.now()
    this.#scriptMs = 0
    return true
  }

  undo(): void {
    this.#endWaitingFrame()
    this.#stopObserving()
    this.frames.undo()
  }

  /** Returns whether the frame has anything left to wait for. */
  #takeWaits({ begunWaits }: Turn): boolean {
    for (const wait of begunWaits) wait.listeners.push(this.#onSettled)
    this.#waits = [...this.#waits, ...begunWaits].filter(({ isSettled }) => !isSettled)
    return this.#waits.length > 0 && this.#awaits++ < MAX_AWAITS
  }

  #onSettled = (turn: Turn): void => {
    turn.atEnd(() => {
      // Unless the turn had work in it, or the frame has ended meanwhile.
      if (turn === this.#namedTurn || Number.isNaN(this.#pausedMs) || !this.#waitThatBegan(turn))
        return
      this.#scriptMs += performance.now() - turn.startMs
      if (!this.#takeWaits(turn)) this.#endWaitingFrame()
    })
  }

  #waitThatBegan({ endedWaits }: Turn): GpuWait | undefined {
    return endedWaits.find((wait) => this.#waits.includes(wait))
  }

  #resumeOrEnd(turn: Turn, isRepeat: boolean): void {
    if (Number.isNaN(this.#pausedMs)) return
    const wait = this.#waitThatBegan(turn)
    const mayRepeat = this.#hasStarter && turn.startMs - this.#startMs < MAX_REPEATING_MS
    if (!wait || (isRepeat && !mayRepeat)) return this.#endWaitingFrame()
    this.#showWait(wait.call, turn.startMs)
    this.#pausedMs = NaN
  }

  /** As a scope of its own, so that the frame's own CPU time is script alone. */
  #showWait(call: string, endMs: number): void {
    const { writer, session } = this.#recorder
    if (!writer?.depth) return
    const waitNs = Math.round(Math.max(endMs - this.#pausedMs - this.#scriptMs, 0) * NS_PER_MS)
    writer.open(`await ${call}`)
    writer.backdate(this.#pausedMs + this.#scriptMs)
    session!.marks.count(BLOCKED_NS, waitNs)
    writer.close()
    writer.backdate(endMs)
    writer.cut()
    session!.facts.watchBlocking()
    session!.facts.addBlocked(call, waitNs)
  }

  /** No more work has followed, so the frame was over when it began to wait. */
  #endWaitingFrame(): void {
    const endMs = this.#pausedMs
    if (Number.isNaN(endMs)) return
    this.#pausedMs = NaN
    this.#waits = []
    this.frames.endFrame(endMs)
  }
}
