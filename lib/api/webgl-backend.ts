import type { Marks } from '../model/marks.js'
import { contextState, type GL } from '../timers/gl-context.js'
import { PrivateTarget } from '../timers/private-target.js'
import { QueryPool } from '../timers/query-pool.js'
import { CONTEXT_IS_LOST, queryObstacle } from '../timers/query-support.js'
import { QueryTimer } from '../timers/query-timer.js'
import { SyncTimer } from '../timers/sync-timer.js'
import type { Timer } from '../timers/timer.js'
import type { Backend } from './profiler.js'

/** Owns what a profiler holds on its context, and chooses the timer for each recording. */
export class WebGLBackend implements Backend {
  #pool: QueryPool | undefined
  readonly #choice: string

  constructor(
    readonly gl: GL,
    choice: string,
  ) {
    if (!['query', 'sync', 'auto'].includes(choice)) {
      throw new RangeError(`timer must be 'query', 'sync' or 'auto', not ${choice}.`)
    }
    this.#choice = choice
  }

  pool(): QueryPool {
    this.#pool ??= new QueryPool(this.gl)
    return this.#pool
  }

  createTimer(marks: Marks): Timer {
    const { gl } = this
    const context = contextState(gl)
    const obstacle = queryObstacle(gl)
    // Where both are wrong, queries at least leave the app its speed.
    const isSyncBetter = context.verdict === 'unreliable' && context.syncVerdict !== 'unreliable'
    const isSync =
      this.#choice === 'sync' || (this.#choice === 'auto' && (obstacle || isSyncBetter))
    if (obstacle && (!isSync || obstacle === CONTEXT_IS_LOST)) throw new Error(obstacle)
    const timer = isSync
      ? new SyncTimer(gl, marks, () => new PrivateTarget(gl, 1))
      : new QueryTimer(this.pool(), marks)
    context.runningProfilers++
    return timer
  }

  onStop(): void {
    contextState(this.gl).runningProfilers--
  }

  /** A canvas of no size still has a buffer of one pixel. */
  isLost(): boolean {
    return this.gl.drawingBufferWidth === 0
  }

  dispose(): void {
    this.#pool?.dispose()
  }
}
