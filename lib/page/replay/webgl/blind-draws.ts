// Finds the draws that touch no pixel, by a query around each. WebGL gives the results only in a later task.

import { CannotReplay } from '../frame.js'
import { type Call, stepOf } from './calls.js'
import type { GlWorkspace } from './workspace.js'

const MAX_QUERIES = 10_000

export class BlindDraws {
  /** To be played once. */
  readonly calls: Call[]
  found: Set<Call> | undefined
  readonly #gl: WebGL2RenderingContext
  readonly #queries = new Map<Call, WebGLQuery>()

  constructor({ gl, isWebGL2 }: GlWorkspace, calls: Call[]) {
    if (!isWebGL2) throw new CannotReplay('WebGL1 has no occlusion queries')
    this.#gl = gl
    this.calls = calls.flatMap((call) => {
      if (!call.work?.state || !call.work.drawing || this.#queries.size >= MAX_QUERIES) return call
      const query = gl.createQuery()
      this.#queries.set(call, query)
      const begin = stepOf(() => gl.beginQuery(gl.ANY_SAMPLES_PASSED, query))
      return [begin, call, stepOf(() => gl.endQuery(gl.ANY_SAMPLES_PASSED))]
    })
  }

  /** Undefined while the results are not in. */
  poll(): Set<Call> | undefined {
    const gl = this.#gl
    const queries = [...this.#queries]
    if (
      this.found ||
      !queries.every(([, query]) => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE))
    )
      return this.found
    const blind = queries.filter(([, query]) => !gl.getQueryParameter(query, gl.QUERY_RESULT))
    this.dispose()
    return (this.found = new Set(blind.map(([call]) => call)))
  }

  dispose(): void {
    for (const query of this.#queries.values()) this.#gl.deleteQuery(query)
    this.#queries.clear()
  }
}
