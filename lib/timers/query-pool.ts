import type { GL } from './gl-context.js'
import { connectQueries, type QueryApi } from './query-api.js'

/** Far more than this takes the browser's GPU process seconds to delete. */
export const MAX_QUERIES = 32_768

/** A profiler's query objects. It outlives recordings, and starts afresh after a context loss. */
export class QueryPool {
  /** Rises with each context loss. Queries taken before that are void. */
  generation = 0
  #api: QueryApi | null = null
  #all: WebGLQuery[] = []
  /** A stack with its own count, since popping an array shrinks it and pushing reallocates. */
  #free: WebGLQuery[] = []
  #freeCount = 0

  constructor(readonly gl: GL) {
    // The context may be lost and restored with no call of ours between to notice it.
    gl.canvas?.addEventListener?.('webglcontextlost', this.#forget, true)
  }

  /** The query calls, or null while the context is lost or has no timer. */
  api(): QueryApi | null {
    if (!this.gl.isContextLost()) return (this.#api ??= connectQueries(this.gl))
    this.#forget()
    return null
  }

  isEmpty(): boolean {
    return this.#freeCount === 0 && this.#all.length >= MAX_QUERIES
  }

  take(): WebGLQuery | null {
    if (this.#freeCount > 0) return this.#free[--this.#freeCount]
    const query = this.isEmpty() ? null : this.#api!.createQuery()
    if (query) this.#all.push(query)
    return query
  }

  give(query: WebGLQuery): void {
    this.#free[this.#freeCount++] = query
  }

  dispose(): void {
    const api = this.#api && this.api()
    for (const query of this.#all) api?.deleteQuery(query)
    this.#forget()
    this.gl.canvas?.removeEventListener?.('webglcontextlost', this.#forget, true)
  }

  #forget = (): void => {
    if (!this.#api) return
    this.generation++
    this.#api = null
    this.#all = []
    this.#free = []
    this.#freeCount = 0
  }
}
