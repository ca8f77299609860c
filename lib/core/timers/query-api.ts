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
  flush(): void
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
  const isWebGL2 = 'getQueryParameter' in gl
  if (isWebGL2 && asPage) return gl
  // Picked out once, since a look-up through the proxy of `ownCalls` costs more than the call.
  const own: object = isWebGL2 ? gl : ownCalls(found)
  const call = (name: string, extensionName: string = `${name}EXT`) =>
    asPage
      ? (...args: unknown[]) => Reflect.apply(Reflect.get(found, extensionName), found, args)
      : Reflect.get(own, isWebGL2 ? name : extensionName)
  return {
    createQuery: call('createQuery'),
    deleteQuery: call('deleteQuery'),
    beginQuery: call('beginQuery'),
    endQuery: call('endQuery'),
    getQuery: call('getQuery'),
    getQueryParameter: call('getQueryParameter', 'getQueryObjectEXT'),
    getParameter: (name) => gl.getParameter(name),
    flush: () => gl.flush(),
  }
}
