// Puts the observers of WebGL together: one set of wrappers, and each context's share of them.

import { CallObserver } from '../hooks/calls.js'
import { onResize, watchCanvasSizes } from '../hooks/canvas-sizes.js'
import { contextClasses, GlState } from './state/gl-state.js'
import { watchTicks } from '../frames/ticks.js'
import { undoWhenCollected, type Undo } from '../hooks/wraps.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { AutoFrames } from '../frames/auto-frames.js'
import { COUNT_CALLS, GlCounts } from './counts.js'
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
import { Uploads } from '../stalls/uploads.js'
import { stateCalls } from './state/state-calls.js'
import { multiviewCalls, MultiviewGuard } from './multiview.js'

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

/** One set of wrappers, for any number of contexts. It keeps none of them alive. */
export class GlInstruments {
  readonly observers = {
    scopes: new CallObserver('scopes', scopeCalls()),
    memory: new CallObserver('memory', memoryCalls()),
    counts: new CallObserver('counts', COUNT_CALLS),
    multiview: new CallObserver('multiview', multiviewCalls()),
    state: new CallObserver('glState', stateCalls()),
    compiles: new CallObserver('compiles', compileCalls()),
    uploads: new CallObserver('uploads', uploadCalls()),
    blocking: new CallObserver('waits', blockingCalls()),
  }
  readonly queryCalls = new PageQueryCalls()
  readonly #unwatchers = [watchTicks(), watchCanvasSizes()]

  /** For use before the page's scripts, which may save the methods that they find. */
  prepare(): void {
    for (const observer of [...Object.values(this.observers), this.queryCalls.observer]) {
      for (const prototype of contextClasses()) observer.prepare(prototype)
    }
  }

  /** Leaves the wrappers of the query calls until the page has read what we answered. */
  undo(): void {
    for (const observer of Object.values(this.observers)) observer.undo()
    this.queryCalls.undoOnceRead()
    for (const unwatch of this.#unwatchers) unwatch()
  }
}

/** A context with automatic frames and scopes. It lives for as long as the context does. */
export class InstrumentedContext {
  readonly state: GlState
  readonly tracker: MemoryTracker
  readonly #engine: EngineNames
  readonly #names: GlNames
  readonly #undos: Undo[]

  constructor(instruments: GlInstruments, attachment: GlAttachment) {
    const { backend, recorder, detail, isNew, logs, workObserver } = attachment
    const { observers, queryCalls } = instruments
    const { gl } = backend.pool()
    const state = (this.state = new GlState(gl, isNew))
    state.observe(observers.state, state)

    const engine = (this.#engine = new EngineNames(logs.scopeLog))
    const names = (this.#names = new GlNames(state, recorder, engine, logs.scopeLog))
    const queries = new PageQueries(state, backend, recorder, queryCalls)
    const multiview = new MultiviewGuard(state, recorder)
    const frames = new AutoFrames(recorder)
    const stalls = new StallWriter(recorder, logs)
    const counts = new GlCounts(state, recorder)
    const rows = () => scopes
    const compiles = new GlCompiles(gl, state.programs, stalls, engine, rows)
    const blocking = new BlockingCalls(recorder, stalls, compiles, rows, state.constants)
    const scopes: GlScopes = new GlScopes({
      ...{ bindings: state.bindings, recorder, detail, engine, names, compiles, counts },
      // The first may start the recorder, and the second begins the frame in which the others count.
      workObservers: [...(workObserver ? [workObserver] : []), frames, blocking, stalls],
    })
    const tracker = (this.tracker = new MemoryTracker(recorder, logs, engine, labelOf, isNew))
    const memory = new GlMemory(state, tracker, engine)

    state.observe(observers.scopes, scopes)
    state.observe(observers.memory, memory)
    state.observe(observers.counts, counts)
    state.observe(observers.multiview, multiview)
    state.observe(observers.compiles, compiles)
    state.observe(observers.uploads, new GlUploads(gl, scopes, counts, new Uploads(stalls, engine)))
    state.observe(observers.blocking, blocking)
    undoWhenCollected(gl, engine.wraps)

    // The canvas's memory is defined before the tracker closes the frame's step.
    const followers = [scopes, names, blocking, compiles, stalls, counts, memory, tracker, queries]
    this.#undos = [
      () => recorder.session?.autoScopes.close(),
      () => frames.undo(),
      ...followers.map((follower) => recorder.observe(follower)),
      () => memory.detach(),
      onResize(gl.canvas, new Resizes(stalls, scopes)),
      () => queries.detach(),
      () => multiview.detach(),
      () => state.detach(),
      () => engine.wraps.undo(),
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
    return this.#engine.draw !== undefined
  }

  /** The wrappers on the browser's classes are `GlInstruments`' to undo. */
  undo(): void {
    for (const undo of this.#undos.splice(0)) undo()
  }
}
