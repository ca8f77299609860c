import {
  CONTEXT_LOST,
  DISJOINT,
  IMPOSSIBLE,
  MULTIVIEW,
  OVERFLOW,
  TIMER_TAKEN,
  type Fault,
} from '../../model/faults.js'
import type { Marks } from '../../model/marks.js'
import { NS_PER_MS } from '../../model/recording.js'
import { contextState, rendererName, type ContextState } from './gl-context.js'
import {
  CURRENT_QUERY,
  GPU_DISJOINT,
  QUERY_RESULT,
  QUERY_RESULT_AVAILABLE,
  TIME_ELAPSED,
  type QueryApi,
} from './query-api.js'
import { MAX_QUERIES, type QueryPool } from './query-pool.js'
import type { Timer, TimerFacts } from './timer.js'

const SLOT_MASK = MAX_QUERIES - 1
/** Older Chromium reads results through a 32-bit call that saturates here. */
const SATURATED_NS = 0xffff_ffff
/** Real drivers over-count up to about threefold. That is kept and reported; more is nonsense. */
const MAX_OVERCOUNT = 4
const OVERCOUNT_SLACK_MS = 1000
/** After this long with no mark, another frame is not counted on to flush. */
const AT_REST_MS = 100

/** Adds up a run of intervals for someone other than the recording. */
export interface Stopwatch {
  /** An interval has begun, whose result is now owed. */
  expect(): void
  /** One of those results. Null if there will be none. */
  add(ns: number | null): void
}

/**
 * A context allows one active timer query, so scopes can't each have their own. This keeps one
 * running at all times and switches to another at each mark, which cuts GPU time into intervals.
 */
export class QueryTimer implements Timer {
  readonly facts: TimerFacts
  readonly #pool: QueryPool
  readonly #marks: Marks
  readonly #context: ContextState
  readonly #clock = performance
  #api: QueryApi
  #generation: number
  #disjointEvents: number
  #running: WebGLQuery | null = null
  #runningMark = 0
  /** Ended queries in the order of issue, as a ring. */
  readonly #ended = new Array<WebGLQuery>(MAX_QUERIES)
  readonly #endedMark = new Float64Array(MAX_QUERIES)
  #oldest = 0
  #endedCount = 0
  #stopwatch: Stopwatch | null = null
  /** The stopwatch that each unread query is owed to. */
  readonly #owed = new Map<WebGLQuery, Stopwatch>()
  /** Disjoint events that another profiler has notified us of, and has counted itself. */
  #relayedEvents = 0

  constructor(pool: QueryPool, marks: Marks) {
    this.#pool = pool
    this.#marks = marks
    this.#api = pool.api()!
    this.#generation = pool.generation
    if (this.#api.getQuery(TIME_ELAPSED, CURRENT_QUERY)) {
      throw new Error(
        'Another timer query is running on this context, and WebGL allows only one. ' +
          'Stop the other profiler or GPU timer first.',
      )
    }
    this.#context = contextState(pool.gl)
    this.#disjointEvents = this.#readDisjointEvents()
    const { verdict, resolutionNs } = this.#context
    this.facts = { timer: 'query', renderer: rendererName(pool.gl), resolutionNs, verdict }
  }

  cut(mark: number): void {
    const fault = this.#endRunning() ? null : this.#recover()
    const obstacle = fault ?? (this.#context.isMultiview ? MULTIVIEW : null)
    const query = obstacle ? null : this.#pool.take()
    // A begin that fails is caught at the next mark, where the query is not the active one.
    if (query) this.#api.beginQuery(TIME_ELAPSED, query)
    else this.#marks.spoil(mark, obstacle ?? OVERFLOW)
    this.#running = query
    this.#runningMark = mark
    if (this.#stopwatch !== null) this.#owe(query, this.#stopwatch)
  }

  /** Intervals that begin from now on also count toward `stopwatch`. */
  useStopwatch(stopwatch: Stopwatch | null): void {
    this.#stopwatch = stopwatch
  }

  finish(): void {
    if (!this.#endRunning()) this.#recover()
  }

  collect(): number {
    if (this.#reconnect()) {
      const ready = this.#countAvailable()
      // Read after availability: the flag condemns every result filled in before it was read.
      const disjointEvents = this.#readDisjointEvents()
      if (disjointEvents === this.#disjointEvents) this.#readResults(ready)
      else this.abandon(DISJOINT)
      this.#disjointEvents = disjointEvents
      if (this.#endedCount > 0) this.#flushIfAtRest()
    }
    if (this.#endedCount > 0) return this.#endedMark[this.#oldest]
    return this.#running ? this.#runningMark : this.#marks.end
  }

  isWaiting(): boolean {
    return this.#endedCount > 0
  }

  isFull(): boolean {
    return this.#pool.isEmpty()
  }

  abandon(fault: Fault): void {
    if (this.#running) this.#marks.spoil(this.#runningMark, fault)
    for (const query of this.#owed.keys()) this.#pay(query, null)
    while (this.#endedCount > 0) {
      this.#marks.spoil(this.#endedMark[this.#oldest], fault)
      this.#releaseOldest()
    }
  }

  /** Ends the running query, provided that the active one really is ours. */
  #endRunning(): boolean {
    const query = this.#running
    if (
      query === null ||
      this.#generation !== this.#pool.generation ||
      this.#api.getQuery(TIME_ELAPSED, CURRENT_QUERY) !== query
    ) {
      return false
    }
    this.#api.endQuery(TIME_ELAPSED)
    const slot = (this.#oldest + this.#endedCount++) & SLOT_MASK
    this.#ended[slot] = query
    this.#endedMark[slot] = this.#runningMark
    this.#running = null
    return true
  }

  /** Our query isn't active. Writes it off unread, and says what keeps a new one from starting. */
  #recover(): Fault | null {
    if (!this.#reconnect()) return CONTEXT_LOST
    if (this.#running) {
      this.#marks.spoil(this.#runningMark, TIMER_TAKEN)
      this.#pay(this.#running, null)
      this.#pool.give(this.#running)
      this.#running = null
    }
    return this.#api.getQuery(TIME_ELAPSED, CURRENT_QUERY) ? TIMER_TAKEN : null
  }

  /** Writes off what a context loss took. Returns whether the context is usable now. */
  #reconnect(): boolean {
    const api = this.#pool.api()
    if (this.#generation !== this.#pool.generation) {
      this.abandon(CONTEXT_LOST)
      this.#running = null
      this.#generation = this.#pool.generation
    }
    if (api) this.#api = api
    return api !== null
  }

  /**
   * Polling a query should send it to the GPU. Chromium doesn't if the context has shared an image since
   * the query ended, and then holds it back until the next frame, or for dozens of polls.
   */
  #flushIfAtRest(): void {
    const { issuedMs, end, mask } = this.#marks
    if (this.#clock.now() - issuedMs[(end - 1) & mask] > AT_REST_MS) this.#api.flush()
  }

  #readDisjointEvents(): number {
    if (this.#api.getParameter(GPU_DISJOINT)) {
      if (this.#pool.isAnswered()) this.#relayedEvents++
      else this.#context.disjointEvents++
    }
    return this.#context.disjointEvents + this.#relayedEvents
  }

  #owe(query: WebGLQuery | null, stopwatch: Stopwatch): void {
    stopwatch.expect()
    if (query) this.#owed.set(query, stopwatch)
    else stopwatch.add(null)
  }

  #pay(query: WebGLQuery, ns: number | null): void {
    this.#owed.get(query)?.add(ns)
    this.#owed.delete(query)
  }

  /** Results arrive in order, so a few probes find how many are in. Mostly all or none are. */
  #countAvailable(): number {
    let low = 0
    let high = this.#endedCount
    for (let probe = high - 1; low < high; probe = low === 0 ? 0 : (low + high) >> 1) {
      if (this.#isAvailable(probe)) low = probe + 1
      else high = probe
    }
    return low
  }

  #isAvailable(index: number): boolean {
    const query = this.#ended[(this.#oldest + index) & SLOT_MASK]
    return Boolean(this.#api.getQueryParameter(query, QUERY_RESULT_AVAILABLE))
  }

  #readResults(count: number): void {
    const marks = this.#marks
    const nowMs = this.#clock.now()
    for (let read = 0; read < count; read++) {
      const slot = this.#endedMark[this.#oldest] & marks.mask
      const ns = this.#api.getQueryParameter(this.#ended[this.#oldest], QUERY_RESULT)
      // Chromium goes on answering 0 for a query that it has found unfinished in this task.
      if (ns === 0 && !this.#isAvailable(0)) return
      const limitMs = (nowMs - marks.issuedMs[slot]) * MAX_OVERCOUNT + OVERCOUNT_SLACK_MS
      const isSound =
        typeof ns === 'number' && ns >= 0 && ns <= limitMs * NS_PER_MS && ns !== SATURATED_NS
      if (this.#owed.size > 0) this.#pay(this.#ended[this.#oldest], isSound ? ns : null)
      if (isSound) {
        marks.gpuNs[slot] += Math.round(ns)
        marks.seenMs[slot] = nowMs
      } else {
        marks.fault[slot] ??= ns === null ? CONTEXT_LOST : IMPOSSIBLE
      }
      this.#releaseOldest()
    }
  }

  #releaseOldest(): void {
    if (this.#generation === this.#pool.generation) this.#pool.give(this.#ended[this.#oldest])
    this.#oldest = (this.#oldest + 1) & SLOT_MASK
    this.#endedCount--
  }
}
