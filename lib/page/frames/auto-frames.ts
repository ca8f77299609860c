// Makes a frame of each tick or task in which a context draws, until the app marks one of its own.

import { currentTask } from './ticks.js'
import type { Task } from './task.js'
import { MarkKind } from '../../model/marks.js'
import { OUTSIDE_FRAMES } from '../../model/recording.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { FrameLoops } from './frame-loops.js'
import type { WorkKind, WorkObserver } from '../scopes/work.js'

/** May keep a frame open past its task, and must then see to its end. */
export interface FrameKeeper {
  afterFrameBegin(task: Task): void
  /** Returns whether the frame is kept open. */
  keepsFrame(task: Task): boolean
}

export class AutoFrames implements RecorderObserver, WorkObserver {
  readonly loops = new FrameLoops()
  readonly #recorder: Recorder
  readonly #keeper: FrameKeeper | undefined
  readonly #stopObserving: () => void
  /** The latest task with work in it, and when that began. */
  #task: Task | null = null
  #firstWorkMs = 0
  #hasTaskDrawn = false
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
    const task = this.#enterTask()
    if (kind === 'transfer') {
      // Any other task becomes a frame only if it goes on to draw.
      if (task.isTick && !this.loops.isDrawnInTasks(task.startMs)) this.#beginFrame(task)
      return
    }
    if (this.#hasTaskDrawn) return
    this.#hasTaskDrawn = true
    // A scope of the app's may span many tasks, and a frame would close it.
    if (task.isTick || this.#recorder.depth() === 0) this.#beginFrame(task)
    if (!this.#hasFrameDrawn) this.loops.noteDraw(task.source, task.startMs)
    if (this.#isInFrame && !this.#hasFrameDrawn) this.#countFrame(task)
  }

  beforeAppScope(): void {
    if (this.#isOff || this.#isSettledTick()) return
    const task = this.#enterTask()
    const isInLoop = this.#recorder.depth() === 0 && this.loops.isLooping(task.source, task.startMs)
    if (task.isTick ? !this.loops.isDrawnInTasks(task.startMs) : isInLoop) this.#beginFrame(task)
  }

  beforeAppFrame(): void {
    if (this.#isOff) return
    this.#isOff = true
    // The app's first frame takes over that of a tick. What a task drew before it was set-up.
    if (!this.#task?.isTick) this.endFrame()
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
    return this.#hasTaskDrawn && this.#task!.isTick
  }

  #enterTask(): Task {
    const task = currentTask()
    if (task === this.#task) return task
    // One window's tick may call into the context from inside another's.
    if (this.#task) this.#leaveTask(this.#task)
    this.#task = task
    this.#firstWorkMs = performance.now()
    task.atEnd(() => this.#leaveTask(task))
    return task
  }

  #leaveTask(task: Task): void {
    if (task !== this.#task) return
    this.#task = null
    this.#hasTaskDrawn = false
    if (this.#isInFrame && (this.#isOff || !this.#keeper?.keepsFrame(task))) this.endFrame()
  }

  #beginFrame(task: Task): void {
    if (this.#isInFrame || this.loops.isOutranked(task.source, task.startMs)) return
    this.#isInFrame = true
    this.#areAllFromTasks &&= !task.isTick
    // The script that ran before the first GL call belongs to the frame's CPU time.
    this.#recorder.beginAutoFrame(task.startMs, (number) => this.#adoptTransfers(number, task))
    this.#keeper?.afterFrameBegin(task)
  }

  /** If the task began with uploads, the tree that they opened becomes the frame. Returns if it did. */
  #adoptTransfers(frameNumber: number, task: Task): boolean {
    const { writer, marks, autoScopes } = this.#recorder.session!
    const root = (writer.lastTreeEnd + 1) & marks.mask
    const isOpen = writer.depth > 0 && marks.kind[root] === MarkKind.OpenRoot
    if (!isOpen || autoScopes.path[0] !== OUTSIDE_FRAMES) return false
    autoScopes.path.shift()
    marks.name[root] = 'frame'
    marks.frameNumber[root] = frameNumber
    // As a lead, since the sync timer takes its own waits out of these times.
    marks.issuedMs[root] = Math.max(
      marks.issuedMs[root] - (this.#firstWorkMs - task.startMs),
      // A wait's row has been put back to its start already.
      Math.min(task.startMs, marks.issuedMs[root]),
      marks.issuedMs[writer.lastTreeEnd & marks.mask],
    )
    return true
  }

  #countFrame(task: Task): void {
    // A tick that awaits the GPU before it draws is still paced by its display.
    const source = task.endedWaits[0]?.tickSource ?? task.source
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
