// How far each context has got, and whether it is still drawing. Pure: time is counted in the rounds
// of asking the page, so that a stall of the page, the machine or this program is not taken for rest.

import type { ContextStatus } from '../page/agent/protocol.js'
import { type Stage, surplusFrames } from '../process/stage.js'

/** A context that has drawn nothing for this long has gone quiet, as an unmoved map does. */
export const QUIET_MS = 1500
/** The same, for one that another has come after. */
const REPLACED_MS = 50
const INTERVALS_UNTIL_QUIET = 3
/** A round that took longer was held up, and the page may have been too. */
const MAX_ROUND_MS = 500

export interface Progress {
  status: Pick<ContextStatus, 'state' | 'drawnFrames' | 'intervalMs'>
  stage: Omit<Stage, 'wanted' | 'loadingFrames'>
  /** It was collected, or its frame or worker is no more. */
  isGone: boolean
  firstRound: number
  lastDrawnRound: number
  /** How long it has chosen not to draw. */
  idleMs: number
}

/**
 * How much of a round counts as rest for what didn't draw in it. None does while the page waits for
 * an animation frame that the browser gives to no one, as it does behind a busy GPU.
 */
export function restMs(roundMs: number, hasAnyDrawn: boolean, isStalled: boolean): number {
  return isStalled && !hasAnyDrawn ? 0 : Math.min(roundMs, MAX_ROUND_MS)
}

export function hasRested({ idleMs, status }: Progress, leastMs: number): boolean {
  return idleMs > Math.max(leastMs, INTERVALS_UNTIL_QUIET * (status.intervalMs ?? 0))
}

export function isQuiet(context: Progress): boolean {
  return context.isGone || hasRested(context, QUIET_MS)
}

/** Whether `later` took the place of `earlier`, as a new canvas does on a change of route. */
export function replaces(later: Progress, earlier: Progress): boolean {
  return (
    earlier.firstRound < later.firstRound &&
    earlier.lastDrawnRound <= later.firstRound &&
    (earlier.isGone || hasRested(earlier, REPLACED_MS))
  )
}

/** For each context, in order of appearing, the frames recorded on the line of those it replaced. */
export function inheritedFrames(contexts: Progress[]): Map<Progress, number> {
  const inherited = new Map<Progress, number>()
  const recorded: Progress[] = []
  for (const context of contexts) {
    const totals = recorded
      .filter((earlier) => replaces(context, earlier))
      .map((earlier) => inherited.get(earlier)! + keptFrames(earlier))
    inherited.set(context, Math.max(0, ...totals))
    if (context.stage.recordedFrames > 0) recorded.push(context)
  }
  return inherited
}

export function keptFrames({ stage }: Progress): number {
  return stage.recordedFrames - surplusFrames(stage)
}
