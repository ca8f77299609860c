import { NS_PER_MS } from '../../model/recording.js'
import type { ContextState } from '../gl-context.js'
import {
  CURRENT_QUERY,
  GPU_DISJOINT,
  QUERY_RESULT,
  QUERY_RESULT_AVAILABLE,
  TIME_ELAPSED,
  type QueryApi,
} from '../query-api.js'
import type { Workload } from './workload.js'

const ROUNDS = 7
const MAX_DISTURBED_ROUNDS = 5
const MIN_UNIT_MS = 12
const MAX_UNIT_MS = 30
const MAX_AMOUNT = 1 << 22
const MAX_WAIT_MS = 3000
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

/** @internal */
export interface Round {
  /** No work, so the wall clock shows the fixed cost of a read-back. */
  nothing: Trial
  /** One unit of work. */
  light: Trial
  /** Scopes of 0, 3, 1 and 0 units. */
  mixed: Trial
  /** The same tiny draws in one scope, and in a scope each. */
  joined: Trial
  split: Trial
  stalled: Trial
}

export function assertTimerIsFree(api: QueryApi | null, context: ContextState): void {
  if (context.runningProfilers > 0 || api?.getQuery(TIME_ELAPSED, CURRENT_QUERY)) {
    throw new Error(
      'checkTimer() needs the context to itself. Stop the profiler or GPU timer that is running on it.',
    )
  }
}

/** Returns the rounds, or the reason why the timer gave none. */
export async function runTrials(
  api: QueryApi,
  workload: Workload,
  context: ContextState,
): Promise<Round[] | string> {
  const queries: WebGLQuery[] = []
  const { draw, drain } = workload
  const borrow = <Result>(work: () => Result) =>
    workload.borrow(() => (assertTimerIsFree(api, context), work()))
  const wallMs = (work: () => void): number => {
    drain()
    const startMs = performance.now()
    work()
    drain()
    return performance.now() - startMs
  }
  const readDisjointEvents = () =>
    (context.disjointEvents += Number(!!api.getParameter(GPU_DISJOINT)))

  function findUnit(): number {
    const bestMs = (amount: number) => Math.min(...[0, 1].map(() => wallMs(() => draw(amount))))
    const fixedMs = bestMs(1)
    const unitMs = Math.min(Math.max(MIN_UNIT_MS, 2 * fixedMs), MAX_UNIT_MS)
    for (let amount = 8; ; amount *= 3) {
      const workMs = bestMs(amount) - fixedMs
      if (workMs > unitMs / 2) return Math.max(2, Math.round((amount * unitMs) / workMs))
      if (amount > MAX_AMOUNT) return amount
    }
  }

  function issueRound(unit: number): [Round, [number[], WebGLQuery][]] {
    const awaited: [number[], WebGLQuery][] = []
    const trial = (...scopes: (number | (() => void))[]): Trial => {
      const timerMs: number[] = []
      const issue = () =>
        // The extra first scope absorbs the GPU's waking up, and its time is thrown away.
        [0, ...scopes].forEach((scope, index) => {
          const query = (queries[awaited.length] ??= api.createQuery()!)
          awaited.push([index > 0 ? timerMs : [], query])
          api.beginQuery(TIME_ELAPSED, query)
          if (typeof scope === 'number') draw(scope)
          else scope()
          api.endQuery(TIME_ELAPSED)
        })
      return { timerMs, wallMs: wallMs(issue) }
    }
    const tinyDraws = Array<number>(SWITCHES + 1).fill(1)
    const round = {
      nothing: trial(0),
      light: trial(unit),
      mixed: trial(0, 3 * unit, unit, 0),
      joined: trial(() => tinyDraws.forEach(draw)),
      split: trial(...tinyDraws),
      stalled: trial(() => (draw(1), drain(), workload.stall(STALL_MS), draw(1))),
    }
    return [round, awaited]
  }

  const rounds: Round[] = []
  try {
    const unit = borrow(findUnit)
    for (let disturbed = 0; rounds.length < ROUNDS;) {
      const disjointEvents = readDisjointEvents()
      const [round, awaited] = borrow(() => issueRound(unit))
      const deadlineMs = performance.now() + MAX_WAIT_MS
      for (let polls = 0; ; polls++) {
        await workload.nextTask()
        if (
          borrow(() =>
            awaited.every(([, query]) => api.getQueryParameter(query, QUERY_RESULT_AVAILABLE)),
          )
        )
          break
        if (polls > ROUNDS && performance.now() > deadlineMs)
          return 'The timer never gave its results.'
      }
      for (const [timerMs, query] of awaited)
        timerMs.push(Number(api.getQueryParameter(query, QUERY_RESULT)) / NS_PER_MS)
      if (readDisjointEvents() === disjointEvents) rounds.push(round)
      else if (++disturbed > MAX_DISTURBED_ROUNDS)
        return 'The driver keeps flagging its timer as disturbed.'
    }
    return rounds
  } finally {
    if (workload.isAlive()) for (const query of queries) api.deleteQuery(query)
  }
}
