import { assertContext, contextState, type ContextState, type GL } from '../gl-context.js'
import { connectQueries, CURRENT_QUERY, TIME_ELAPSED, type QueryApi } from '../query-api.js'
import { CONTEXT_IS_LOST, missingTimer } from '../query-support.js'
import { checkQueries, type QueryCheck } from './check-queries.js'
import { checkSync } from './check-sync.js'
import type { TimerFigures } from './figures.js'
import type { Tally } from './tally.js'
import { QueryTrials } from './trials.js'
import { findUnit } from './unit.js'
import { createWorkload, type Workload } from './workload.js'

export interface TimerCheck extends TimerFigures {
  /** On timer queries. */
  verdict: 'reliable' | 'unreliable' | 'unavailable'
  /** On `timer: 'sync'`. It is `unavailable` if the check couldn't draw. */
  syncVerdict: 'reliable' | 'unreliable' | 'unavailable'
  /** False if the rounds still disagreed at their limit. The verdicts are then the way they lean. */
  isConclusive: boolean
  /** How many rounds `verdict` rests on. */
  rounds: number
  /** What was found, and what to do next. */
  reasons: string[]
}

const UNCHECKED: Omit<TimerCheck, 'reasons'> = {
  verdict: 'unavailable',
  syncVerdict: 'unavailable',
  isConclusive: true,
  rounds: 0,
  scale: null,
  growth: null,
  attribution: null,
  emptyShare: null,
  resolutionNs: null,
  switchCostNs: null,
  countsIdle: null,
  syncWaitShare: null,
}

/**
 * Finds out in about a second whether this context's timers tell the truth, by timing known work
 * against the wall clock. Later recordings on the context carry the verdicts.
 */
export async function checkTimer(
  gl: WebGL2RenderingContext | WebGLRenderingContext,
): Promise<TimerCheck> {
  assertContext(gl, 'checkTimer()')
  const giveBack = contextState(gl).lendTimer?.()
  try {
    return await checkWith(gl, createWorkload)
  } finally {
    giveBack?.()
  }
}

/** @internal */
export async function checkWith(gl: GL, makeWorkload: (gl: GL) => Workload): Promise<TimerCheck> {
  const context = contextState(gl)
  const api = connectQueries(gl)
  assertTimerIsFree(api, context)
  const missing = missingTimer(gl)
  if (missing === CONTEXT_IS_LOST) return { ...UNCHECKED, reasons: [missing] }

  let workload: Workload | undefined
  let trials: QueryTrials | undefined
  try {
    workload = guarded(makeWorkload(gl), () => assertTimerIsFree(api, context))
    if (!missing) trials = new QueryTrials(api!, workload, context)
    const unit = workload.borrow(() => findUnit(workload!))
    const queries = trials && (await checkQueries(trials, unit))
    await workload.nextTask()
    const sync = await checkSync(workload, unit)
    const check = conclude(queries ?? missing!, sync)
    remember(check, context)
    return check
  } catch (error) {
    // That there are no queries is an answer, whatever kept the sync timer from being checked.
    if (!missing) throw error
    const reason = `The sync timer was not checked. ${(error as Error).message}`
    return { ...UNCHECKED, reasons: [missing, reason] }
  } finally {
    trials?.dispose()
    workload?.dispose()
  }
}

function assertTimerIsFree(api: QueryApi | null, context: ContextState): void {
  if (context.runningProfilers > 0 || api?.getQuery(TIME_ELAPSED, CURRENT_QUERY)) {
    throw new Error(
      'checkTimer() needs the context to itself. Stop the profiler or GPU timer that is running on it.',
    )
  }
}

/** The app runs between the check's tasks, so `guard` is asked again in each. */
function guarded(workload: Workload, guard: () => void): Workload {
  return {
    ...workload,
    borrow: (work) =>
      workload.borrow(() => {
        guard()
        return work()
      }),
  }
}

/** `queries` is their check, or the reason why there are none. */
function conclude(queries: QueryCheck | string, sync: Tally): TimerCheck {
  const check: TimerCheck = {
    ...UNCHECKED,
    syncVerdict: sync.isRight ? 'reliable' : 'unreliable',
    syncWaitShare: sync.value,
    isConclusive: sync.isSettled,
    reasons: [],
  }
  const { reasons } = check
  if (typeof queries === 'string') {
    reasons.push(queries)
  } else {
    Object.assign(check, queries.figures)
    check.verdict = queries.faults.length > 0 ? 'unreliable' : 'reliable'
    check.rounds = queries.rounds
    check.isConclusive &&= queries.isSettled
    reasons.push(...queries.faults)
  }
  if (check.verdict === 'reliable') {
    reasons.push(
      'The timer agrees with the wall clock, and bills the right scope. Use the default timer.',
    )
  }
  if (!sync.isRight) {
    reasons.push(
      `The sync timer can't be trusted here: it waits for ${Math.round(sync.value * 100)}% of the work on other targets.`,
    )
  }
  if (!check.isConclusive) {
    reasons.push('The rounds kept disagreeing, so check again when the machine is less busy.')
  }
  if (check.verdict !== 'reliable' && !sync.isRight) reasons.push('Use another GPU or driver.')
  else if (check.verdict === 'unreliable')
    reasons.push("Use timer: 'sync' or 'auto' on this machine.")
  return check
}

function remember({ verdict, syncVerdict, resolutionNs }: TimerCheck, context: ContextState): void {
  if (verdict !== 'unavailable') context.verdict = verdict
  if (syncVerdict !== 'unavailable') context.syncVerdict = syncVerdict
  context.resolutionNs = resolutionNs
}
