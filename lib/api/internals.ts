import type { Recorder } from '../core/recorder/recorder.js'
import type { Outputs } from './outputs.js'
import type { Backend, Profiler } from './profiler.js'

/** @internal */
export interface Internals {
  recorder: Recorder
  backend: Backend
  outputs: Outputs
  /** Why the latest `start()` found no timer, if it didn't. */
  startFailure?: string
}

/** How the library's own functions reach inside a profiler, without making that public. */
export const internals = new WeakMap<Profiler, Internals>()

export function internalsOf(profiler: Profiler, caller: string): Internals {
  const found = internals.get(profiler)
  if (found) return found
  throw new TypeError(`${caller} needs a profiler${whatIsWrongWith(profiler)}.`)
}

function whatIsWrongWith(given: unknown): string {
  const has = (method: string) => typeof Reflect.get(Object(given), method) === 'function'
  if (has('pushContext')) return ' made by the same copy of webgl-profiler'
  if (has('getExtension')) return ', not a context. Pass it new WebGLProfiler(gl)'
  if (has('createCommandEncoder')) return ', not a device. Make one with new WebGPUProfiler(device)'
  return `, such as new WebGLProfiler(gl). It was given ${given ? `some other ${typeof given}` : String(given)}`
}
