// Puts the observers of WebGL together: one set of wrappers, and each context's share of them.

import { CallObserver } from '../hooks/calls.js'
import { onResize, watchCanvasSizes } from '../hooks/canvas-sizes.js'
import { GlCalls, type WatchedContext } from './state/calls.js'
import { watchTicks } from '../frames/ticks.js'
import { undoWhenCollected, type Undo } from '../hooks/wraps.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { AutoFrames } from '../frames/auto-frames.js'
import { countCalls, GlCounts } from './counts.js'
import { EngineNames, type Engine } from '../scopes/engine-names.js'
import { ENGINES } from '../engines/index.js'
import { GlScopes, scopeCalls } from './scopes.js'
import { GlMemory, memoryCalls } from './memory.js'
import { MemoryTracker } from '../memory/memory-tracker.js'
import { GlNames } from './names/gl-names.js'
import { labelOf } from './names/labels.js'
import { PageQueries, PageQueryCalls, type QueryOwner } from './page-queries.js'
import { blockingCalls, BlockingCalls } from './blocking-calls.js'
import { compileCalls, GlCompiles } from './compiles.js'
import { GlUploads, uploadCalls } from './uploads.js'
import { Resizes } from '../stalls/resizes.js'
import { StallWriter, type Logs } from '../stalls/stall-writer.js'
import type { Detail, WorkObserver } from '../scopes/work.js'

/** What one context is to be instrumented with. */
export interface GlAttachment {
  /** The profiler's, which also says which context this is. */
  backend: QueryOwner
  recorder: Recorder
  detail: Detail
  /** The page has made no call on the context yet. */
  isNew: boolean
  logs: Logs
  workObserver?: WorkObserver
}

/** It keeps no context alive. */
export class GlInstruments {
  readonly calls = new GlCalls()
  readonly scopeCalls = new CallObserver(scopeCalls())
  readonly compileCalls = new CallObserver(compileCalls())
  readonly uploadCalls = new CallObserver(uploadCalls())
  readonly blockingCalls = new CallObserver(blockingCalls())
  readonly countCalls = new CallObserver(countCalls())
  readonly memoryCalls = new CallObserver(memoryCalls())
  readonly queryCalls = new PageQueryCalls()
  /** The earlier are notified before a call first, and after it last. */
  readonly #inOrder = [
    this.scopeCalls,
    this.countCalls,
    this.memoryCalls,
    this.compileCalls,
    this.uploadCalls,
    this.blockingCalls,
  ]
  readonly #unwatchers = [watchTicks(), watchCanvasSizes()]

  /** For use before the page's scripts, which may save the methods that they find. */
  prepare(): void {
    this.calls.prepare([...this.#inOrder, this.queryCalls.observer])
  }

  /** Leaves the wrappers of the query calls until the page has read what we answered. */
  undo(): void {
    this.calls.undo()
    for (const observer of this.#inOrder) observer.undo()
    this.queryCalls.undoOnceRead()
    for (const unwatch of this.#unwatchers) unwatch()
  }
}

/** A context with automatic frames and scopes. It lives for as long as the context does. */
export class InstrumentedContext {
  readonly watched: WatchedContext
  readonly #engine: EngineNames
  readonly #names: GlNames
  readonly #undos: Undo[]

  constructor(instruments: GlInstruments, attachment: GlAttachment) {
    const { backend, recorder, detail, isNew, logs, workObserver } = attachment
    this.#engine = new EngineNames(logs.scopeLog)
    const pool = backend.pool()
    const watched = instruments.calls.watch(pool.gl, isNew)
    const queries = new PageQueries(watched, backend, recorder, instruments.queryCalls)
    const frames = new AutoFrames(recorder)
    const stalls = new StallWriter(recorder, logs)
    const rows = () => scopes
    const compiles = new GlCompiles(pool.gl, watched.programs, stalls, this.#engine, rows)
    const blocking = new BlockingCalls(recorder, stalls, compiles, rows, watched.constants)
    const workObservers = [...(workObserver ? [workObserver] : []), frames, blocking, stalls]
    this.#names = new GlNames(watched, recorder, this.#engine, logs.scopeLog)
    const scopes: GlScopes = new GlScopes(
      watched,
      recorder,
      detail,
      this.#engine,
      this.#names,
      compiles,
      workObservers,
    )
    watched.observe(instruments.scopeCalls, scopes)
    const counts = new GlCounts(watched, recorder)
    const tracker = new MemoryTracker(recorder, logs, this.#engine, labelOf, isNew)
    const memory = new GlMemory(watched, tracker, this.#engine)
    watched.observe(instruments.countCalls, counts)
    watched.observe(instruments.memoryCalls, memory)
    watched.observe(instruments.compileCalls, compiles)
    watched.observe(instruments.uploadCalls, new GlUploads(pool.gl, stalls, this.#engine))
    watched.observe(instruments.blockingCalls, blocking)
    undoWhenCollected(pool.gl, this.#engine.wraps)
    this.watched = watched
    this.#undos = [
      () => recorder.session?.autoScopes.close(),
      () => frames.undo(),
      recorder.observe(scopes),
      recorder.observe(this.#names),
      recorder.observe(blocking),
      recorder.observe(compiles),
      recorder.observe(stalls),
      recorder.observe(counts),
      recorder.observe(memory),
      recorder.observe(tracker),
      () => memory.detach(),
      recorder.observe(queries),
      onResize(pool.gl.canvas, new Resizes(stalls, scopes)),
      () => queries.detach(),
      () => watched.detach(),
      () => this.#engine.wraps.undo(),
    ]
  }

  /** Takes names from this engine from now on. Returns which it is, if any adapter could hook it. */
  useEngine(engine: object, likely: Engine[] = ENGINES): string | undefined {
    const hooked = likely.find(({ adapter }) => adapter(engine, this.#engine))
    if (hooked) this.#names.afterEngineFound()
    return hooked?.name
  }

  /** Whether an engine has named the draw that is being made. */
  isDrawNamed(): boolean {
    return this.#engine.material !== undefined
  }

  /** The wrappers on the browser's classes are `GlInstruments`' to undo. */
  undo(): void {
    for (const undo of this.#undos.splice(0)) undo()
  }
}
