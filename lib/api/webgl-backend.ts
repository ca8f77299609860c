import type { Marks } from '../model/marks.js'
import { contextState, type GL } from '../timers/gl-context.js'
import { QueryPool } from '../timers/query-pool.js'
import { queryObstacle } from '../timers/query-support.js'
import { QueryTimer } from '../timers/query-timer.js'
import type { Timer } from '../timers/timer.js'
import type { Backend } from './profiler.js'

/** Owns what a profiler holds on its context, and makes the timer for each recording. */
export class WebGLBackend implements Backend {
  #pool: QueryPool | undefined

  constructor(readonly gl: GL) {}

  createTimer(marks: Marks): Timer {
    const obstacle = queryObstacle(this.gl)
    if (obstacle) throw new Error(obstacle)
    const timer = new QueryTimer((this.#pool ??= new QueryPool(this.gl)), marks)
    contextState(this.gl).runningProfilers++
    return timer
  }

  onStop(): void {
    contextState(this.gl).runningProfilers--
  }

  dispose(): void {
    this.#pool?.dispose()
  }
}
