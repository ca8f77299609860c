// Which of the page's loops draws on one context, so that what else draws there makes no frames.

import { isTickAwaited, tickCount } from './ticks.js'
import type { FrameSource } from '../../model/recording.js'

/** While a loop is drawing, sources of a lower rank give no frames. */
const RANKS: Record<FrameSource, number> = {
  task: 0,
  timer: 1,
  message: 1,
  await: 1,
  video: 2,
  animation: 2,
  xr: 3,
}
/** A loop is this many tasks in a row that draw, at most `MAX_LOOP_INTERVAL_MS` apart. */
const TASKS_IN_A_LOOP = 3
const MAX_LOOP_INTERVAL_MS = 2000
/** A loop has stopped once it has missed this many tasks, and this much time has passed. */
const MISSED_TASKS = 3
const LEAST_PAUSE_MS = 500
/** A tick that is late, or held back in a hidden tab, doesn't end a loop either. */
const MAX_IDLE_TICKS = 4
/** More frames than this ahead of a loop are a phase of the page's own, and stay frames. */
const MAX_STRAY_FRAMES = 16

/** The latest tasks in a row in which sources of one rank drew. */
interface Run {
  tasks: number
  lastMs: number
  intervalMs: number
}

export class FrameLoops {
  readonly #runs: Run[] = []
  #lastDrawnTick = -Infinity
  /** The highest rank among the recording's frames, and how many came before the first of it. */
  #topRank = -1
  #framesBeforeTop = 0
  #framesOfTop = 0

  /** Call once for each task that draws. */
  noteDraw(source: FrameSource, startMs: number): void {
    const run = (this.#runs[RANKS[source]] ??= { tasks: 0, lastMs: -Infinity, intervalMs: 0 })
    run.intervalMs = startMs - run.lastMs
    run.tasks = run.intervalMs > MAX_LOOP_INTERVAL_MS ? 1 : run.tasks + 1
    run.lastMs = startMs
    if (RANKS[source] === RANKS.animation) this.#lastDrawnTick = tickCount
  }

  isLooping(source: FrameSource, nowMs: number): boolean {
    return isRunning(this.#runs[RANKS[source]], nowMs)
  }

  isOutranked(source: FrameSource, nowMs: number): boolean {
    const rank = RANKS[source]
    const isTickDue = isTickAwaited && tickCount - this.#lastDrawnTick < MAX_IDLE_TICKS
    if (rank < RANKS.animation && isTickDue) return true
    return this.#runs.some((run, other) => other > rank && isRunning(run, nowMs))
  }

  /** Whether the frames come from outside ticks, so that a tick which doesn't draw is none. */
  isDrawnInTasks(nowMs: number): boolean {
    return this.isLooping('timer', nowMs) || this.isLooping('task', nowMs)
  }

  /**
   * Takes each recorded frame that draws. Returns how many at the start of the recording have turned
   * out to be no frames: the few that a page draws as it loads, once its real loop outnumbers them.
   */
  countStrays(source: FrameSource, frameNumber: number): number {
    const rank = RANKS[source]
    if (rank > this.#topRank) {
      this.#topRank = rank
      this.#framesBeforeTop = frameNumber
      this.#framesOfTop = 0
    }
    if (rank === this.#topRank) this.#framesOfTop++
    const before = this.#framesBeforeTop
    return before <= MAX_STRAY_FRAMES && this.#framesOfTop > before ? before : 0
  }

  /** For a new recording. */
  forgetFrames(): void {
    this.#topRank = -1
  }
}

function isRunning(run: Run | undefined, nowMs: number): boolean {
  if (!run || run.tasks < TASKS_IN_A_LOOP) return false
  return nowMs - run.lastMs < Math.max(run.intervalMs * MISSED_TASKS, LEAST_PAUSE_MS)
}
