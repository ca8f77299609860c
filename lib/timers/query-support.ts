import { rendererName, type GL } from './gl-context.js'
import { connectQueries, QUERY_COUNTER_BITS, TIME_ELAPSED } from './query-api.js'

export const CONTEXT_IS_LOST = 'The WebGL context is lost. Restore it first.'
const USE_SYNC = "The option timer: 'sync' works without it, but slows the app."

/** Why this context has no timer queries and what to do about it, or null if it has. */
export function missingTimer(gl: GL): string | null {
  if (gl.isContextLost()) return CONTEXT_IS_LOST
  const api = connectQueries(gl)
  if (api && api.getQuery(TIME_ELAPSED, QUERY_COUNTER_BITS) !== 0) return null
  const advice = api ? 'The driver gives it no counter bits.' : browserAdvice()
  return `WebGL has no GPU timer here (EXT_disjoint_timer_query). ${advice} ${USE_SYNC}`
}

/** The same, but also ruling out the card whose timer is known to be wrong. */
export function queryObstacle(gl: GL): string | null {
  return (
    missingTimer(gl) ??
    (/GT 750M/.test(rendererName(gl))
      ? `The GPU timer of the NVIDIA GeForce GT 750M is known to be wrong. ${USE_SYNC}`
      : null)
  )
}

function browserAdvice(): string {
  const agent = globalThis.navigator?.userAgent ?? ''
  if (/Android/.test(agent)) return 'Android browsers offer none.'
  if (/Firefox\//.test(agent)) {
    return 'In Firefox, turn on webgl.enable-privileged-extensions in about:config.'
  }
  if (/Safari\//.test(agent) && !/Chrome\//.test(agent)) {
    return 'In Safari, turn on WebGL Timer Queries under Feature Flags.'
  }
  return 'Use desktop Chrome with a GPU (see chrome://gpu), or with --use-angle=swiftshader.'
}
