import { contextState, type ContextState, type GL } from './gl-context.js'
import { ownCalls } from './own-calls.js'
import { connectQueries, type QueryApi } from './query-api.js'

/** Far more than this takes the browser's GPU process seconds to delete. */
export const MAX_QUERIES = 32_768

/** A profiler's query objects. It outlives recordings, and starts afresh after a context loss. */
export class QueryPool {
  /** Rises with each context loss. Queries taken before that are void. */
  generation = 0
  readonly #context: ContextState
  readonly #ownGl: GL
  #api: QueryApi | null = null
  #isApiOwn = false
  #all: WebGLQuery[] = []
  /** A stack with its own count, since popping an array shrinks it and pushing reallocates. */
  #free: WebGLQuery[] = []
  #freeCount = 0

  constructor(readonly gl: GL) {
    this.#context = contextState(gl)
    this.#ownGl = ownCalls(gl)
    // The context may be lost and restored with no call of ours between to notice it.
    gl.canvas?.addEventListener?.('webglcontextlost', this.#forget, true)
  }

  /** The query calls, or null while the context is lost or has no timer. */
  api(): QueryApi | null {
    const isAnswering = this.#context.answeringPool === this
    if ((isAnswering ? this.#ownGl : this.gl).isContextLost()) {
      this.#forget()
    } else if (!this.#api || this.#isApiOwn !== isAnswering) {
      this.#api = connectQueries(this.gl, !isAnswering)
      this.#isApiOwn = isAnswering
    }
    return this.#api
  }

  /** Whether its queries, and its readings of the disjoint flag, come from another profiler. */
  isAnswered(): boolean {
    const { answeringPool } = this.#context
    return answeringPool !== null && answeringPool !== this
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
