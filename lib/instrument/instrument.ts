import { internalsOf } from '../api/internals.js'
import { WebGLBackend } from '../api/webgl-backend.js'
import type { WebGLProfiler } from '../api/webgl-profiler.js'
import { warn } from '../recorder/warnings.js'
import { DETAILS, Instrumentation } from './instrumentation.js'

export interface InstrumentOptions {
  /** How deep to go. `draw` costs a query for each draw, which can double the times. Default `material`. */
  detail?: 'pass' | 'material' | 'draw'
  /** A three.js renderer, Babylon.js engine, PixiJS or PlayCanvas app, or MapLibre map to take names from. */
  engine?: object
}

const instrumented = new WeakSet<object>()

/** Opens frames and scopes by itself, around the GL calls of the profiler's context. Returns the undo. */
export function instrument(profiler: WebGLProfiler, options: InstrumentOptions = {}): () => void {
  const { detail = 'material', engine } = options
  const { recorder, backend } = internalsOf(profiler, 'instrument()')
  if (!(backend instanceof WebGLBackend)) throw new TypeError('instrument() needs a WebGLProfiler.')
  if (!DETAILS.includes(detail)) {
    throw new RangeError(`detail must be 'pass', 'material' or 'draw', not ${detail}.`)
  }
  if (instrumented.has(profiler))
    throw new Error('This profiler is already instrumented. Undo that first.')

  const instrumentation = new Instrumentation(backend.gl, recorder, detail)
  const { patches } = instrumentation
  instrumented.add(profiler)
  patches.add(() => instrumented.delete(profiler))
  patches.wrap(backend, 'dispose', (call) => (call(), patches.undo()))
  if (engine && !instrumentation.useEngine(engine)) {
    warn('instrument() found no hook on that engine, so names come from shaders.')
  }
  return () => patches.undo()
}
