// A context allows one timer query, and while we record it is ours. So the page's queries are kept
// from the driver, and each is answered with the sum of our intervals between its begin and its end.

import { CallObserver, rowsFor, type CallTable } from '../hooks/calls.js'
import type { GlState } from './state/gl-state.js'
import type { Method } from '../hooks/wraps.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { contextState, type ContextState } from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import {
  CURRENT_QUERY,
  GPU_DISJOINT,
  QUERY_RESULT,
  QUERY_RESULT_AVAILABLE,
  TIME_ELAPSED,
} from '../../core/timers/query-api.js'
import type { QueryPool } from '../../core/timers/query-pool.js'
import { QueryTimer, type Stopwatch } from '../../core/timers/query-timer.js'

/** Each call under its WebGL2 name, and under that of WebGL1's extension. */
function queryCalls(): CallTable<PageQueries> {
  return {
    ...rowsFor<PageQueries>(['beginQuery', 'beginQueryEXT'], {
      around: (queries, args, proceed) =>
        void (queries.begin(args[0], args[1]) || proceed(...args)),
    }),
    ...rowsFor<PageQueries>(['endQuery', 'endQueryEXT'], {
      around: (queries, args, proceed) => void (queries.end(args[0]) || proceed(...args)),
    }),
    ...rowsFor<PageQueries>(['getQuery', 'getQueryEXT'], {
      around(queries, args, proceed) {
        const [target, name] = args
        const isOurs = target === TIME_ELAPSED && name === CURRENT_QUERY && queries.isAnswering()
        return isOurs ? queries.active : proceed(...args)
      },
    }),
    ...rowsFor<PageQueries>(['deleteQuery', 'deleteQueryEXT'], {
      before: (queries, [query]) => queries.forget(query),
    }),
    ...rowsFor<PageQueries>(['isQuery', 'isQueryEXT'], {
      around: (queries, args, proceed) => queries.has(args[0]) || proceed(...args),
    }),
    ...rowsFor<PageQueries>(['getQueryParameter', 'getQueryObjectEXT'], {
      around: (queries, args, proceed) =>
        queries.has(args[0]) ? queries.read(args[0], args[1]) : proceed(...args),
    }),
    getParameter: {
      around: (queries, args, proceed) =>
        args[0] === GPU_DISJOINT ? queries.readDisjoint(proceed) : proceed(...args),
    },
  }
}

/** Of the queries that we answered, so many of the latest are made known to the driver at the stop. */
const MAX_HANDED_OVER = 256

/** What a profiler holds on its context. */
export interface QueryOwner {
  pool(): QueryPool
  mayUseQueries(): boolean
}

/** The wrappers. The driver lacks the results that we owe, so they stay until those are read or dropped. */
export class PageQueryCalls {
  readonly observer = new CallObserver('queries', queryCalls())
  readonly #unread = new WeakSet<WebGLQuery>()
  readonly #dropped = new FinalizationRegistry<null>(() => this.#countOff())
  #unreadCount = 0
  #isLeaving = false

  keepFor(query: WebGLQuery): void {
    if (this.#unread.has(query)) return
    this.#unreadCount++
    this.#unread.add(query)
    this.#dropped.register(query, null, query)
  }

  letGo(query: WebGLQuery): void {
    if (!this.#unread.delete(query)) return
    this.#dropped.unregister(query)
    this.#countOff()
  }

  undoOnceRead(): void {
    this.#isLeaving = true
    if (this.#unreadCount === 0) this.observer.undo()
  }

  #countOff(): void {
    this.#unreadCount--
    if (this.#isLeaving) this.undoOnceRead()
  }
}

class Answer implements Stopwatch {
  totalNs = 0
  owedIntervals = 0

  constructor(readonly onSpoiled: () => void) {}

  expect(): void {
    this.owedIntervals++
  }

  add(ns: number | null): void {
    this.owedIntervals--
    if (ns === null) this.onSpoiled()
    else this.totalNs += ns
  }
}

/** The page's timer queries on one context. */
export class PageQueries implements RecorderObserver {
  /** What the page has begun and not yet ended, if we are answering it. */
  active: WebGLQuery | null = null
  readonly #owner: QueryOwner
  readonly #pool: QueryPool
  readonly #context: ContextState
  readonly #recorder: Recorder
  readonly #calls: PageQueryCalls
  readonly #answers = new WeakMap<WebGLQuery, Answer>()
  /** Those that the driver has not seen begun, and so would refuse to be asked about. Oldest first. */
  readonly #unbegun: WeakRef<WebGLQuery>[] = []
  /** Some answer is wrong, which the page hears of as a disjoint event. */
  #isSpoiled = false
  #seenDisjointEvents: number

  constructor(context: GlState, owner: QueryOwner, recorder: Recorder, calls: PageQueryCalls) {
    this.#owner = owner
    this.#pool = owner.pool()
    this.#context = contextState(context.gl)
    this.#recorder = recorder
    this.#calls = calls
    this.#seenDisjointEvents = this.#context.disjointEvents
    if (!context.isNew && owner.mayUseQueries()) {
      // The page may have it already, and our timer needs it on in any case.
      const extension = ownCalls(context.gl).getExtension('EXT_disjoint_timer_query')
      if (extension) context.addExtension(extension)
    }
    context.observe(calls.observer, this)
    context.onRestored(() => {
      this.#unbegun.length = 0
      this.#end()
    })
    if (!recorder.writer) return
    if (this.#context.runningProfilers === 1) this.#context.answeringPool = this.#pool
    // The running timer changes over to calls that bypass the wrappers.
    recorder.session!.timer.collect()
  }

  /** Ends a real query of the page's that would keep ours from starting, and answers it from here on. */
  beforeStart(): void {
    if (this.#context.runningProfilers > 0 || !this.#owner.mayUseQueries()) return
    this.#context.answeringPool = this.#pool
    const api = this.#pool.api()
    const query = api?.getQuery(TIME_ELAPSED, CURRENT_QUERY) as WebGLQuery | null
    if (!query) return
    api!.endQuery(TIME_ELAPSED)
    this.#begin(query)
    this.#isSpoiled = true
  }

  afterStart(): void {
    if (this.active) this.#runStopwatch()
  }

  /** A query that goes on after the recording misses the rest of its time. */
  afterStop(): void {
    this.#isSpoiled ||= this.active !== null
    this.#handOver()
  }

  detach(): void {
    if (this.#context.answeringPool === this.#pool) this.#context.answeringPool = null
  }

  isAnswering(): boolean {
    return this.active !== null || this.#timer() !== null
  }

  has(query: WebGLQuery): boolean {
    return this.#answers.has(query)
  }

  /** Returns whether the call is answered, and so must not reach the driver. */
  begin(target: number, query: WebGLQuery | null): boolean {
    if (!query) return false
    if (target !== TIME_ELAPSED || !this.#timer()) {
      this.forget(query)
      return false
    }
    // A second begin is an error, which the driver raises since our query is active.
    if (this.active) return false
    this.#begin(query)
    return true
  }

  /** The same. */
  end(target: number): boolean {
    if (target !== TIME_ELAPSED || !this.isAnswering()) return false
    this.#end()
    return true
  }

  forget(query: WebGLQuery): void {
    if (query === this.active) this.#end()
    if (this.#answers.delete(query)) this.#calls.letGo(query)
  }

  read(query: WebGLQuery, name: number): number | boolean {
    const { owedIntervals, totalNs } = this.#answers.get(query)!
    const isReady = owedIntervals === 0 && query !== this.active
    if (name === QUERY_RESULT_AVAILABLE) return isReady
    if (isReady && name === QUERY_RESULT) this.#calls.letGo(query)
    return isReady ? totalNs : 0
  }

  /** Reading the real flag clears it, so whoever reads it first has to tell the other. */
  readDisjoint(getParameter: Method): unknown {
    const value = getParameter(GPU_DISJOINT)
    if (value === null) return value
    let isDisjoint = this.#isSpoiled
    this.#isSpoiled = false
    if (!this.#pool.isAnswered()) {
      if (value) this.#context.disjointEvents++
      isDisjoint ||= this.#seenDisjointEvents !== this.#context.disjointEvents
    }
    this.#seenDisjointEvents = this.#context.disjointEvents
    return isDisjoint || value
  }

  /** The running timer, if it is the one that holds the context's query. */
  #timer(): QueryTimer | null {
    const { writer, session } = this.#recorder
    const isHolder = writer !== null && this.#context.answeringPool === this.#pool
    return isHolder && session!.timer instanceof QueryTimer ? session!.timer : null
  }

  /** The page may read a result again after the wrappers have gone, which must be no error. */
  #handOver(): void {
    const queries = this.#unbegun.splice(0).flatMap((reference) => reference.deref() ?? [])
    const api = queries.length > 0 && this.#pool.api()
    if (!api || api.getQuery(TIME_ELAPSED, CURRENT_QUERY)) return
    for (const query of queries.filter((each) => this.has(each))) {
      api.beginQuery(TIME_ELAPSED, query)
      api.endQuery(TIME_ELAPSED)
    }
  }

  #begin(query: WebGLQuery): void {
    const isNew = !this.has(query)
    if (isNew && this.#unbegun.push(new WeakRef(query)) > MAX_HANDED_OVER) this.#unbegun.shift()
    this.#calls.keepFor(query)
    this.#answers.set(query, new Answer(() => (this.#isSpoiled = true)))
    this.active = query
    this.#runStopwatch()
  }

  #end(): void {
    if (!this.active) return
    this.active = null
    this.#runStopwatch()
  }

  /** Even after the undo, a query that we began to answer is seen to its end. */
  #runStopwatch(): void {
    const { writer, session } = this.#recorder
    if (!writer || !(session!.timer instanceof QueryTimer)) return
    session!.timer.useStopwatch(this.active && this.#answers.get(this.active)!)
    writer.split()
  }
}
