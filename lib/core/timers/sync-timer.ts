import { CONTEXT_LOST } from '../../model/faults.js'
import { MarkKind, type Marks } from '../../model/marks.js'
import { NS_PER_MS } from '../../model/recording.js'
import { clockStepNs } from './clock-step.js'
import { contextState, rendererName, type GL } from './gl-context.js'
import { ownCalls } from './own-calls.js'
import type { Timer, TimerFacts } from './timer.js'

const COST_BATCHES = 4
/** One drain can be shorter than a step of the clock. */
const DRAINS_PER_BATCH = 6

/** @internal */
export interface Barrier {
  drain(): void
  isAlive(): boolean
  dispose(): void
}

/** Drains the GPU at each mark and reads the wall clock, so it needs no extension. */
export class SyncTimer implements Timer {
  readonly facts: TimerFacts
  readonly #gl: GL
  readonly #marks: Marks
  readonly #createBarrier: () => Barrier
  #barrier: Barrier
  #barrierMs = Infinity
  #runningMark = -1
  #drainedMs = 0
  /** Spent in drains since the open tree began. It is our time, so it leaves the CPU's track. */
  #waitedMs = 0

  constructor(gl: GL, marks: Marks, createBarrier: () => Barrier) {
    this.#gl = ownCalls(gl)
    this.#marks = marks
    this.#createBarrier = createBarrier
    this.#barrier = createBarrier()
    // The fastest batch counts: the first waits for the app's earlier work, and noise only adds.
    for (let batch = 0; batch < COST_BATCHES; batch++) {
      const startMs = performance.now()
      for (let drain = 0; drain < DRAINS_PER_BATCH; drain++) this.#drain()
      this.#barrierMs = Math.min(this.#barrierMs, (performance.now() - startMs) / DRAINS_PER_BATCH)
    }
    const resolutionNs = Math.round(Math.max(clockStepNs() ?? 0, this.#barrierMs * NS_PER_MS))
    const { verdict, syncVerdict } = contextState(gl)
    this.facts = {
      timer: 'sync',
      renderer: rendererName(gl),
      resolutionNs,
      verdict,
      syncVerdict,
    }
  }

  cut(mark: number): void {
    const marks = this.#marks
    const running = this.#runningMark
    const isSound = this.#drain()
    const nowMs = performance.now()
    if (running >= 0) {
      const spentMs = Math.max(nowMs - this.#drainedMs - this.#barrierMs, 0)
      marks.gpuNs[running & marks.mask] = Math.round(spentMs * NS_PER_MS)
      if (!isSound) marks.spoil(running, CONTEXT_LOST)
    }
    const waitMs = nowMs - marks.issuedMs[mark & marks.mask]
    for (let stamped = running + 1; stamped <= mark; stamped++) {
      const slot = stamped & marks.mask
      if (marks.kind[slot] === MarkKind.OpenRoot) this.#waitedMs = 0
      marks.issuedMs[slot] -= this.#waitedMs
    }
    this.#waitedMs += waitMs
    this.#drainedMs = nowMs
    this.#runningMark = mark
  }

  finish(): void {
    this.cut(this.#marks.end - 1)
    this.#barrier.dispose()
  }

  collect(): number {
    return this.#runningMark
  }

  isWaiting(): boolean {
    return false
  }

  isFull(): boolean {
    return false
  }

  abandon(): void {}

  /** Returns whether the context has lived since the previous drain. */
  #drain(): boolean {
    const isAlive = this.#barrier.isAlive()
    if (!isAlive && !this.#gl.isContextLost()) this.#barrier = this.#createBarrier()
    this.#barrier.drain()
    return isAlive && !this.#gl.isContextLost()
  }
}
