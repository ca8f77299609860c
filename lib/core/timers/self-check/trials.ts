// Times known work with queries and with a drained wall clock at once.

import { NS_PER_MS } from '../../../model/recording.js'
import type { ContextState } from '../gl-context.js'
import {
  GPU_DISJOINT,
  QUERY_RESULT,
  QUERY_RESULT_AVAILABLE,
  TIME_ELAPSED,
  type QueryApi,
} from '../query-api.js'
import { drainedMs } from './unit.js'
import type { Workload } from './workload.js'

const MAX_DISTURBED_ROUNDS = 5
const MIN_POLLS = 8
const MAX_WAIT_MS = 3000
/** The noise in a larger draw's time would hide the cost of a switch. */
const TINY_AMOUNT = 1 / 1024
export const SWITCHES = 32
export const STALL_MS = 10

/**
 * Some scopes in a row, timed by their queries and as a whole by the drained wall clock.
 * @internal
 */
export interface Trial {
  timerMs: number[]
  wallMs: number
}

/**
 * What the verdict rests on.
 * @internal
 */
export interface Round {
  /** No work, so the wall clock shows the fixed cost of a read-back. */
  nothing: Trial
  /** One unit of work. */
  light: Trial
  /** Scopes of 0, 3, 1 and 0 units. */
  mixed: Trial
}

/**
 * What describes a timer that has been found reliable.
 * @internal
 */
export interface TraitRound {
  /** The same tiny draws in one scope, and in a scope each. */
  joined: Trial
  split: Trial
  stalled: Trial
}

/** An amount to draw, or the calls to make. */
type Scope = number | (() => void)

/**
 * Each method returns a round, or the reason why the timer gave none.
 * @internal
 */
export class QueryTrials {
  readonly #api: QueryApi
  readonly #workload: Workload
  readonly #context: ContextState
  readonly #queries: WebGLQuery[] = []
  /** Where the result of each query in use belongs. */
  #destinations: number[][] = []
  #disturbedRounds = 0

  constructor(api: QueryApi, workload: Workload, context: ContextState) {
    this.#api = api
    this.#workload = workload
    this.#context = context
  }

  takeRound(unit: number): Promise<Round | string> {
    return this.#take(() => ({
      nothing: this.#issue([0]),
      light: this.#issue([unit]),
      mixed: this.#issue([0, 3 * unit, unit, 0]),
    }))
  }

  takeTraitRound(): Promise<TraitRound | string> {
    const { draw, drain, stall } = this.#workload
    // Of unlike sizes, so that their times have nothing in common but the timer's step.
    const tinyDraws = Array.from({ length: SWITCHES + 1 }, (_, index) => (index + 1) * TINY_AMOUNT)
    function stallBetweenDraws(): void {
      draw(1)
      drain()
      stall(STALL_MS)
      draw(1)
    }
    return this.#take(() => ({
      joined: this.#issue([() => tinyDraws.forEach(draw)]),
      split: this.#issue(tinyDraws),
      stalled: this.#issue([stallBetweenDraws]),
    }))
  }

  dispose(): void {
    if (!this.#workload.isAlive()) return
    for (const query of this.#queries) this.#api.deleteQuery(query)
  }

  async #take<Trials>(issue: () => Trials): Promise<Trials | string> {
    do {
      const disjointEvents = this.#readDisjointEvents()
      this.#destinations = []
      const trials = this.#workload.borrow(issue)
      if (!(await this.#awaitResults())) return 'The timer never gave its results.'
      this.#destinations.forEach((timerMs, index) => {
        const ns = Number(this.#api.getQueryParameter(this.#queries[index], QUERY_RESULT))
        timerMs.push(ns / NS_PER_MS)
      })
      if (this.#readDisjointEvents() === disjointEvents) return trials
    } while (++this.#disturbedRounds <= MAX_DISTURBED_ROUNDS)
    return 'The driver keeps flagging its timer as disturbed.'
  }

  #issue(scopes: Scope[]): Trial {
    const timerMs: number[] = []
    const wallMs = drainedMs(this.#workload, () => {
      // The extra first scope absorbs the GPU's waking up, and its time is thrown away.
      this.#time(0, [])
      for (const scope of scopes) this.#time(scope, timerMs)
    })
    return { timerMs, wallMs }
  }

  #time(scope: Scope, destination: number[]): void {
    const api = this.#api
    const query = (this.#queries[this.#destinations.length] ??= api.createQuery()!)
    this.#destinations.push(destination)
    api.beginQuery(TIME_ELAPSED, query)
    if (typeof scope === 'number') this.#workload.draw(scope)
    else scope()
    api.endQuery(TIME_ELAPSED)
  }

  async #awaitResults(): Promise<boolean> {
    const awaited = this.#queries.slice(0, this.#destinations.length)
    const isAvailable = (query: WebGLQuery) =>
      this.#api.getQueryParameter(query, QUERY_RESULT_AVAILABLE)
    const deadlineMs = performance.now() + MAX_WAIT_MS
    for (let polls = 0; polls <= MIN_POLLS || performance.now() < deadlineMs; polls++) {
      await this.#workload.nextTask()
      if (this.#workload.borrow(() => awaited.every(isAvailable))) return true
    }
    return false
  }

  #readDisjointEvents(): number {
    if (this.#api.getParameter(GPU_DISJOINT)) this.#context.disjointEvents++
    return this.#context.disjointEvents
  }
}
