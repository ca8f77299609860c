import { assertContext, contextState, type GL } from '../gl-context.js'
import { connectQueries } from '../query-api.js'
import { missingTimer } from '../query-support.js'
import type { TimerFigures } from './figures.js'
import { judge } from './judge.js'
import { assertTimerIsFree, runTrials } from './trials.js'
import { createWorkload, type Workload } from './workload.js'

export interface TimerCheck extends TimerFigures {
  verdict: 'reliable' | 'unreliable' | 'unavailable'
  /** What was found, and what to do next. */
  reasons: string[]
}

const UNKNOWN: TimerFigures = {
  scale: null,
  growth: null,
  attribution: null,
  emptyShare: null,
  resolutionNs: null,
  switchCostNs: null,
  countsIdle: null,
}

/**
 * Finds out in about a second whether this context's GPU timer tells the truth, by timing known
 * work against the wall clock. Later recordings on the context carry the verdict.
 */
export function checkTimer(
  gl: WebGL2RenderingContext | WebGLRenderingContext,
): Promise<TimerCheck> {
  return checkWith(gl, createWorkload)
}

/** @internal */
export async function checkWith(gl: GL, makeWorkload: (gl: GL) => Workload): Promise<TimerCheck> {
  assertContext(gl, 'checkTimer()')
  const context = contextState(gl)
  const api = connectQueries(gl)
  assertTimerIsFree(api, context)
  const missing = missingTimer(gl)
  if (missing) return { verdict: 'unavailable', reasons: [missing], ...UNKNOWN }

  const workload = makeWorkload(gl)
  const rounds = await runTrials(api!, workload, context).finally(workload.dispose)
  const { figures, faults } =
    typeof rounds === 'string' ? { figures: {}, faults: [rounds] } : judge(rounds)
  const verdict = (context.verdict = faults.length > 0 ? 'unreliable' : 'reliable')
  const reasons =
    faults.length > 0
      ? [...faults, "Use timer: 'sync' or 'auto' on this machine."]
      : ['The timer agrees with the wall clock, and bills the right scope. Use the default timer.']
  const check = { verdict, reasons, ...UNKNOWN, ...figures } satisfies TimerCheck
  context.resolutionNs = check.resolutionNs
  return check
}
