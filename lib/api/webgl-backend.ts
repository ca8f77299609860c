import type { Marks } from '../model/marks.js'
import { contextState, type GL } from '../core/timers/gl-context.js'
import { ownCalls } from '../core/timers/own-calls.js'
import { PrivateTarget } from '../core/timers/private-target.js'
import { QueryPool } from '../core/timers/query-pool.js'
import { CONTEXT_IS_LOST, queryObstacle } from '../core/timers/query-support.js'
import { QueryTimer } from '../core/timers/query-timer.js'
import { SyncTimer } from '../core/timers/sync-timer.js'
import type { Timer } from '../core/timers/timer.js'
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

  /** If not, the timer extension is left off, and the page's own queries are left alone. */
  mayUseQueries(): boolean {
    const { verdict, syncVerdict } = contextState(this.gl)
    // Where both are wrong, queries at least leave the app its speed.
    const isSyncBetter = verdict === 'unreliable' && syncVerdict !== 'unreliable'
    return this.#choice === 'query' || (this.#choice === 'auto' && !isSyncBetter)
  }

  createTimer(marks: Marks): Timer {
    const { gl } = this
    if (ownCalls(gl).isContextLost()) throw new Error(CONTEXT_IS_LOST)
    const obstacle = this.mayUseQueries() && queryObstacle(gl)
    if (obstacle && this.#choice === 'query') throw new Error(obstacle)
    const isSync = obstacle || !this.mayUseQueries()
    const timer = isSync
      ? new SyncTimer(gl, marks, () => new PrivateTarget(gl, 1))
      : new QueryTimer(this.pool(), marks)
    contextState(gl).runningProfilers++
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
