// Keeps a WebGPU frame open while the page awaits the GPU, in case more passes follow. Timestamps
// time only passes, so unlike a timer query an open frame bills no idle time.

import { currentTask } from './ticks.js'
import type { GpuWait, Task } from './task.js'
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
  /** What the frame has asked for, and not yet heard of before the running task. */
  #waits: GpuWait[] = []
  /** When the frame's last task with work in it ended. NaN unless the frame is waiting. */
  #pausedMs = NaN
  /** Script that has run since then, between two awaits. */
  #scriptMs = 0
  #startMs = 0
  #awaits = 0
  /** Whether something starts its frames, so that one may hold the same pass again after an await. */
  #hasStarter = false
  /** The first pass of each of the frame's tasks. */
  readonly #firstPasses = new Set<string>()
  #namedTask: Task | null = null
  #firstPass = ''

  constructor(recorder: Recorder) {
    this.#recorder = recorder
    this.#stopObserving = recorder.observe(this)
    this.frames = new AutoFrames(recorder, this)
  }

  beforeWork(_: WorkKind, name: string = ''): void {
    const task = currentTask()
    if (task === this.#namedTask) return
    this.#namedTask = task
    // A label may count the loop's tasks.
    this.#firstPass = name.replace(/\d+/g, '')
    this.#resumeOrEnd(task, this.#firstPasses.has(this.#firstPass))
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

  afterFrameBegin(task: Task): void {
    const { source, startMs, isTick } = task
    this.#startMs = startMs
    this.#awaits = 0
    this.#hasStarter =
      isTick || (source !== 'await' && this.frames.loops.isLooping(source, startMs))
    this.#firstPasses.clear()
    if (task === this.#namedTask) this.#firstPasses.add(this.#firstPass)
    this.#waits = []
  }

  keepsFrame(task: Task): boolean {
    if (!this.#takeWaits(task)) return false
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
  #takeWaits({ begunWaits }: Task): boolean {
    for (const wait of begunWaits) wait.listeners.push(this.#onSettled)
    this.#waits = [...this.#waits, ...begunWaits].filter(({ isSettled }) => !isSettled)
    return this.#waits.length > 0 && this.#awaits++ < MAX_AWAITS
  }

  #onSettled = (task: Task): void => {
    task.atEnd(() => {
      // Unless the task had work in it, or the frame has ended meanwhile.
      if (task === this.#namedTask || Number.isNaN(this.#pausedMs) || !this.#waitThatBegan(task))
        return
      this.#scriptMs += performance.now() - task.startMs
      if (!this.#takeWaits(task)) this.#endWaitingFrame()
    })
  }

  #waitThatBegan({ endedWaits }: Task): GpuWait | undefined {
    return endedWaits.find((wait) => this.#waits.includes(wait))
  }

  #resumeOrEnd(task: Task, isRepeat: boolean): void {
    if (Number.isNaN(this.#pausedMs)) return
    const wait = this.#waitThatBegan(task)
    const mayRepeat = this.#hasStarter && task.startMs - this.#startMs < MAX_REPEATING_MS
    if (!wait || (isRepeat && !mayRepeat)) return this.#endWaitingFrame()
    this.#showWait(wait.call, task.startMs)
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
