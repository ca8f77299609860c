// Makes a frame of each tick or task in which a context draws, until the app marks one of its own.

import { currentTurn } from './ticks.js'
import type { Turn } from './turn.js'
import { MarkKind } from '../../model/marks.js'
import { OUTSIDE_FRAMES } from '../../model/recording.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { FrameLoops } from './frame-loops.js'
import type { WorkKind, WorkObserver } from '../scopes/work.js'

/** May keep a frame open past its turn, and must then see to its end. */
export interface FrameKeeper {
  afterFrameBegin(turn: Turn): void
  /** Returns whether the frame is kept open. */
  keepsFrame(turn: Turn): boolean
}

export class AutoFrames implements RecorderObserver, WorkObserver {
  readonly loops = new FrameLoops()
  readonly #recorder: Recorder
  readonly #keeper: FrameKeeper | undefined
  readonly #stopObserving: () => void
  /** The latest turn with work in it, and when that began. */
  #turn: Turn | null = null
  #firstWorkMs = 0
  #hasTurnDrawn = false
  #isInFrame = false
  #hasFrameDrawn = false
  /** Whether the recording's frames so far are all ours, and from outside ticks. */
  #areAllFromTasks: boolean
  /** Whether it had frames before we came, which must not be taken for strays. */
  #isLate: boolean
  #isOff = false

  constructor(recorder: Recorder, keeper?: FrameKeeper) {
    this.#recorder = recorder
    this.#keeper = keeper
    this.#stopObserving = recorder.observe(this)
    this.#isLate = recorder.frameNumber > 0
    this.#areAllFromTasks = !this.#isLate
  }

  afterStart(): void {
    this.loops.forgetFrames()
    this.#isLate = false
    this.#areAllFromTasks = true
  }

  beforeWork(kind: WorkKind): void {
    if (this.#isOff || this.#isSettledTick()) return
    const turn = this.#enterTurn()
    if (kind === 'transfer') {
      // Any other turn becomes a frame only if it goes on to draw.
      if (turn.isTick && !this.loops.isDrawnInTasks(turn.startMs)) this.#beginFrame(turn)
      return
    }
    if (this.#hasTurnDrawn) return
    this.#hasTurnDrawn = true
    // A scope of the app's may span many tasks, and a frame would close it.
    if (turn.isTick || this.#recorder.depth() === 0) this.#beginFrame(turn)
    if (!this.#hasFrameDrawn) this.loops.noteDraw(turn.source, turn.startMs)
    if (this.#isInFrame && !this.#hasFrameDrawn) this.#countFrame(turn)
  }

  beforeAppScope(): void {
    if (this.#isOff || this.#isSettledTick()) return
    const turn = this.#enterTurn()
    const isInLoop = this.#recorder.depth() === 0 && this.loops.isLooping(turn.source, turn.startMs)
    if (turn.isTick ? !this.loops.isDrawnInTasks(turn.startMs) : isInLoop) this.#beginFrame(turn)
  }

  beforeAppFrame(): void {
    if (this.#isOff) return
    this.#isOff = true
    // The app's first frame takes over that of a tick. What a task drew before it was set-up.
    if (!this.#turn?.isTick) this.endFrame()
    const { session, writer, frameNumber } = this.#recorder
    if (!writer) return
    const { sources } = session!.facts
    delete sources.framesBySource
    if (this.#areAllFromTasks && frameNumber > 0) sources.strayFrames = frameNumber
  }

  /** `endMs` is when its last script ended, if that was earlier. */
  endFrame(endMs: number = NaN): void {
    if (!this.#isInFrame) return
    this.#isInFrame = this.#hasFrameDrawn = false
    this.#recorder.endAutoFrame(endMs)
  }

  undo(): void {
    this.#stopObserving()
    this.endFrame()
    this.#isOff = true
  }

  /** The short way for all but the first calls of a tick. A task has to be kept from ending. */
  #isSettledTick(): boolean {
    return this.#hasTurnDrawn && this.#turn!.isTick
  }

  #enterTurn(): Turn {
    const turn = currentTurn()
    if (turn === this.#turn) return turn
    // One window's tick may call into the context from inside another's.
    if (this.#turn) this.#leaveTurn(this.#turn)
    this.#turn = turn
    this.#firstWorkMs = performance.now()
    turn.atEnd(() => this.#leaveTurn(turn))
    return turn
  }

  #leaveTurn(turn: Turn): void {
    if (turn !== this.#turn) return
    this.#turn = null
    this.#hasTurnDrawn = false
    if (this.#isInFrame && (this.#isOff || !this.#keeper?.keepsFrame(turn))) this.endFrame()
  }

  #beginFrame(turn: Turn): void {
    if (this.#isInFrame || this.loops.isOutranked(turn.source, turn.startMs)) return
    this.#isInFrame = true
    this.#areAllFromTasks &&= !turn.isTick
    // The script that ran before the first GL call belongs to the frame's CPU time.
    this.#recorder.beginAutoFrame(turn.startMs, (number) => this.#adoptTransfers(number, turn))
    this.#keeper?.afterFrameBegin(turn)
  }

  /** If the turn began with uploads, the unit that they opened becomes the frame. Returns if it did. */
  #adoptTransfers(frameNumber: number, turn: Turn): boolean {
    const { writer, marks, autoScopes } = this.#recorder.session!
    const root = (writer.lastUnitEnd + 1) & marks.mask
    const isOpen = writer.depth > 0 && marks.kind[root] === MarkKind.OpenRoot
    if (!isOpen || autoScopes.path[0] !== OUTSIDE_FRAMES) return false
    autoScopes.path.shift()
    marks.name[root] = 'frame'
    marks.frameNumber[root] = frameNumber
    // As a lead, since the sync timer takes its own waits out of these times.
    marks.issuedMs[root] = Math.max(
      marks.issuedMs[root] - (this.#firstWorkMs - turn.startMs),
      // A wait's row has been put back to its start already.
      Math.min(turn.startMs, marks.issuedMs[root]),
      marks.issuedMs[writer.lastUnitEnd & marks.mask],
    )
    return true
  }

  #countFrame(turn: Turn): void {
    // A tick that awaits the GPU before it draws is still paced by its display.
    const source = turn.endedWaits[0]?.tickSource ?? turn.source
    this.#hasFrameDrawn = true
    const { session, writer, frameNumber } = this.#recorder
    if (!writer || frameNumber === 0) return
    const { sources } = session!.facts
    const counts = sources.framesBySource
    // A new object each time, since snapshots keep the old one.
    sources.framesBySource = { ...counts, [source]: (counts?.[source] ?? 0) + 1 }
    const strays = this.loops.countStrays(source, frameNumber - 1)
    if (strays > 0 && !this.#isLate) sources.strayFrames = strays
  }
}
