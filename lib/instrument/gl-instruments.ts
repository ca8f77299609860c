// Puts the observers of WebGL together: one set of wrappers, and each context's share of them.

import { CallObserver } from '../intercept/calls.js'
import { GlCalls, type WatchedContext } from '../intercept/gl-calls.js'
import { watchTicks } from '../intercept/ticks.js'
import { undoWhenCollected, type Undo } from '../intercept/wraps.js'
import type { SceneEntry } from '../model/scene-log.js'
import type { Recorder } from '../recorder/recorder.js'
import type { QueryPool } from '../timers/query-pool.js'
import { AutoFrames } from './auto-frames.js'
import { blockingCalls, BlockingCalls } from './blocking-calls.js'
import { EngineNames, type Engine } from './engine-names.js'
import { ENGINES } from './engines/index.js'
import { GlScopes, scopeCalls } from './gl-scopes.js'
import { GlNames } from './names/gl-names.js'
import { PageQueries, PageQueryCalls } from './page-queries.js'
import type { Detail, WorkObserver } from './work.js'

/** What one context is to be instrumented with. */
export interface GlAttachment {
  /** The profiler's, which also says which context this is. */
  pool: QueryPool
  recorder: Recorder
  detail: Detail
  /** The page has made no call on the context yet. */
  isNew: boolean
  sceneLog: SceneEntry[]
  workObserver?: WorkObserver
}

/** It keeps no context alive. */
export class GlInstruments {
  readonly calls = new GlCalls()
  readonly scopeCalls = new CallObserver(scopeCalls())
  readonly blockingCalls = new CallObserver(blockingCalls())
  readonly queryCalls = new PageQueryCalls()
  readonly #unwatchTicks = watchTicks()

  /** For use before the page's scripts, which may save the methods that they find. */
  prepare(): void {
    this.calls.prepare([this.scopeCalls, this.blockingCalls, this.queryCalls.observer])
  }

  /** Leaves the wrappers of the query calls until the page has read what we answered. */
  undoOnceRead(): void {
    this.calls.undo()
    this.scopeCalls.undo()
    this.blockingCalls.undo()
    this.queryCalls.undoOnceRead()
    this.#unwatchTicks()
  }

  undo(): void {
    this.undoOnceRead()
    this.queryCalls.observer.undo()
  }
}

/** A context with automatic frames and scopes. It lives for as long as the context does. */
export class InstrumentedContext {
  readonly watched: WatchedContext
  readonly #engine = new EngineNames()
  readonly #names: GlNames
  readonly #undos: Undo[]

  constructor(instruments: GlInstruments, attachment: GlAttachment) {
    const { pool, recorder, detail, isNew, sceneLog, workObserver } = attachment
    const watched = instruments.calls.watch(pool.gl, isNew)
    const queries = new PageQueries(watched, pool, recorder, instruments.queryCalls)
    const frames = new AutoFrames(recorder)
    const blocking = new BlockingCalls(recorder)
    const workObservers = [...(workObserver ? [workObserver] : []), frames, blocking]
    this.#names = new GlNames(watched, recorder, this.#engine, sceneLog)
    const scopes = new GlScopes(watched, recorder, detail, this.#engine, this.#names, workObservers)
    watched.observe(instruments.scopeCalls, scopes)
    watched.observe(instruments.blockingCalls, blocking)
    undoWhenCollected(pool.gl, this.#engine.wraps)
    this.watched = watched
    this.#undos = [
      () => recorder.session?.autoScopes.close(),
      () => frames.undo(),
      recorder.observe(scopes),
      recorder.observe(this.#names),
      recorder.observe(blocking),
      recorder.observe(queries),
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
