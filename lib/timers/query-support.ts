import { rendererName, type GL } from './gl-context.js'
import { connectQueries, QUERY_COUNTER_BITS, TIME_ELAPSED } from './query-api.js'

export const CONTEXT_IS_LOST = 'The WebGL context is lost. Try again once it is restored.'

/** Why timer queries can't be used on this context and what to do about it, or null if they can. */
export function queryObstacle(gl: GL): string | null {
  if (gl.isContextLost()) return CONTEXT_IS_LOST
  const api = connectQueries(gl)
  if (!api) {
    return `This browser gives WebGL no GPU timer (EXT_disjoint_timer_query). ${browserAdvice()}`
  }
  if (api.getQuery(TIME_ELAPSED, QUERY_COUNTER_BITS) === 0) {
    return "This driver's GPU timer has no counter bits. Use another GPU or driver."
  }
  if (/GT 750M/.test(rendererName(gl))) {
    return 'The GPU timer of the NVIDIA GeForce GT 750M is known to be wrong. Use another GPU.'
  }
  return null
}

function browserAdvice(): string {
  const agent = globalThis.navigator?.userAgent ?? ''
  if (/Android/.test(agent)) return 'Android browsers offer none; use desktop Chrome or Edge.'
  if (/Firefox\//.test(agent)) {
    return 'In Firefox, set webgl.enable-privileged-extensions to true in about:config.'
  }
  if (/Safari\//.test(agent) && !/Chrome\//.test(agent)) {
    return 'In Safari 17 or later, turn on WebGL Timer Queries under Feature Flags.'
  }
  return (
    'Use desktop Chrome or Edge with hardware acceleration on (see chrome://gpu), or without ' +
    'a GPU start it with --use-angle=swiftshader --enable-unsafe-swiftshader.'
  )
}
