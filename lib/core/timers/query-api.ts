import type { GL } from './gl-context.js'
import { ownCalls } from './own-calls.js'

export const TIME_ELAPSED = 0x88bf
export const GPU_DISJOINT = 0x8fbb
export const QUERY_COUNTER_BITS = 0x8864
export const CURRENT_QUERY = 0x8865
export const QUERY_RESULT = 0x8866
export const QUERY_RESULT_AVAILABLE = 0x8867

/** Timer queries under their WebGL2 names. */
export interface QueryApi {
  createQuery(): WebGLQuery | null
  deleteQuery(query: WebGLQuery): void
  beginQuery(target: number, query: WebGLQuery): void
  endQuery(target: number): void
  getQuery(target: number, name: number): unknown
  getQueryParameter(query: WebGLQuery, name: number): unknown
  getParameter(name: number): unknown
}

export interface WebGL1TimerExtension {
  createQueryEXT: QueryApi['createQuery']
  deleteQueryEXT: QueryApi['deleteQuery']
  beginQueryEXT: QueryApi['beginQuery']
  endQueryEXT: QueryApi['endQuery']
  getQueryEXT: QueryApi['getQuery']
  getQueryObjectEXT: QueryApi['getQueryParameter']
}

/**
 * Enables the timer extension. Call it again after a context loss, which disables extensions.
 * With `asPage`, the calls go through any wrappers of ours as the page's would.
 */
export function connectQueries(context: GL, asPage: boolean = false): QueryApi | null {
  const gl = asPage ? context : ownCalls(context)
  // Firefox offers the WebGL1 name on WebGL2 contexts too.
  const found: WebGL1TimerExtension | null =
    gl.getExtension('EXT_disjoint_timer_query_webgl2') ??
    gl.getExtension('EXT_disjoint_timer_query')
  if (!found) return null
  if ('getQueryParameter' in gl) return gl
  const extension = asPage ? found : ownCalls(found)
  return {
    createQuery: () => extension.createQueryEXT(),
    deleteQuery: (query) => extension.deleteQueryEXT(query),
    beginQuery: (target, query) => extension.beginQueryEXT(target, query),
    endQuery: (target) => extension.endQueryEXT(target),
    getQuery: (target, name) => extension.getQueryEXT(target, name),
    getQueryParameter: (query, name) => extension.getQueryObjectEXT(query, name),
    getParameter: (name) => gl.getParameter(name),
  }
}
