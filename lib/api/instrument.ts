import { GlInstruments, InstrumentedContext } from '../page/webgl/instruments.js'
import { DETAILS } from '../page/scopes/work.js'
import { watchLongScripts } from '../page/frames/long-scripts.js'
import { extendOwnCode, markOwnCode } from '../page/hooks/own-code.js'
import { undoWhenCollected } from '../page/hooks/wraps.js'
import { warn } from '../core/recorder/warnings.js'
import { internalsOf } from './internals.js'
import { KeptLogs } from './kept-logs.js'
import { WebGLBackend } from './webgl-backend.js'
import type { WebGLProfiler } from './webgl-profiler.js'

export interface InstrumentOptions {
  /** How deep to go. `draw` costs a query for each draw, which can double the times. Default `material`. */
  detail?: 'pass' | 'material' | 'draw'
  /** The renderer, engine, app, game, map, Deck or viewer to take names from. */
  engine?: object
}

const instrumented = new WeakSet<object>()

/** Opens frames and scopes by itself, around the GL calls of the profiler's context. Returns the undo. */
export function instrument(profiler: WebGLProfiler, options: InstrumentOptions = {}): () => void {
  const { detail = 'material', engine } = options
  const { recorder, backend, outputs } = internalsOf(profiler, 'instrument()')
  if (!(backend instanceof WebGLBackend)) throw new TypeError('instrument() needs a WebGLProfiler.')
  if (!DETAILS.includes(detail)) {
    throw new RangeError(`detail must be 'pass', 'material' or 'draw', not ${detail}.`)
  }
  if (instrumented.has(profiler)) {
    throw new Error('This profiler is already instrumented. Undo that first.')
  }

  extendOwnCode(ownCodeEnd)
  const logs = (outputs.instruments = new KeptLogs(recorder))
  const unwatchScripts = watchLongScripts()
  const instruments = new GlInstruments()
  const attachment = { backend, recorder, detail, isNew: false, logs }
  const context = new InstrumentedContext(instruments, attachment)
  undoWhenCollected(backend.gl, instruments)
  undoWhenCollected(backend.gl, { undo: unwatchScripts })
  instrumented.add(profiler)
  const engineName = engine && context.useEngine(engine)
  if (engineName) logs.engines = [engineName]
  else if (engine) warn('instrument() found no hook on that engine, so names come from shaders.')

  let isUndone = false
  const stopObserving = recorder.observe({ afterDispose: undo })
  function undo(): void {
    if (isUndone) return
    isUndone = true
    stopObserving()
    logs.stopTracks?.()
    context.undo()
    instruments.undo()
    unwatchScripts()
    instrumented.delete(profiler)
  }
  return undo
}

/** Keep it last in the file. */
const ownCodeEnd = /* @__PURE__ */ markOwnCode(instrument)
