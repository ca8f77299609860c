// Getting frames out of a page after its recording, for pictures or for the check of its draws.

import type { ContextStatus } from '../page/agent/protocol.js'
import { sleep } from './wait-at-most.js'

const PATIENCE = { ms: 250, intervals: 4, drivenMs: 2000 }
const NUDGE_INTERVAL_MS = 250

/** How long to wait for each. `isDriven` says that something is about to make a resting page draw. */
export function patienceMs({ intervalMs }: ContextStatus, isDriven: boolean): number {
  const ms = PATIENCE.ms + PATIENCE.intervals * (intervalMs ?? 0)
  return isDriven ? Math.max(ms, PATIENCE.drivenMs) : ms
}

export type Nudge = (done: AbortSignal) => Promise<unknown>

/** Does `work` again and again, with a pause after each time. */
export function repeating(work: () => Promise<unknown>): Nudge {
  return async (done) => {
    while (!done.aborted) {
      await work()
      await sleep(NUDGE_INTERVAL_MS, done)
    }
  }
}
