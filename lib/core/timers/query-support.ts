import { rendererName, type GL } from './gl-context.js'
import { ownCalls } from './own-calls.js'
import { connectQueries, QUERY_COUNTER_BITS, TIME_ELAPSED } from './query-api.js'

export const CONTEXT_IS_LOST = 'The WebGL context is lost. Try again once it is restored.'
const USE_SYNC = "The option timer: 'sync' works without it, but slows the app."

/** Why this context has no timer queries and what to do about it, or null if it has. */
export function missingTimer(gl: GL): string | null {
  if (ownCalls(gl).isContextLost()) return CONTEXT_IS_LOST
  const api = connectQueries(gl)
  if (api && api.getQuery(TIME_ELAPSED, QUERY_COUNTER_BITS) !== 0) return null
  const problem = api
    ? "This driver's GPU timer has no counter bits. Use another GPU or driver."
    : `This browser gives WebGL no GPU timer (EXT_disjoint_timer_query). ${browserAdvice()}`
  return `${problem} ${USE_SYNC}`
}

/** The same, but also ruling out the card whose timer is known to be wrong. */
export function queryObstacle(gl: GL): string | null {
  return (
    missingTimer(gl) ??
    (/GT 750M/.test(rendererName(gl))
      ? `The GPU timer of the NVIDIA GeForce GT 750M is known to be wrong. Use another GPU. ${USE_SYNC}`
      : null)
  )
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

/** It takes anything, such as the null of a failed `getContext()`. */
export function hasTimerQueries(gl: GL | null): boolean {
  return typeof gl?.getExtension === 'function' && queryObstacle(gl) === null
}
