// Checks that the sync timer's drain waits for work that was drawn to another target.

import { mayTakeMore, tally, type Tally, type Test } from './tally.js'
import { lengthenUnit } from './unit.js'
import type { Workload } from './workload.js'

const UNITS = 2
/** A drain waits for all of the work or for none of it. */
const WAITS: Test = { accepts: (share) => share >= 0.75, canNoiseSpoil: true }

/** The sync timer's drain, and then a read of the target itself, which no driver can get around. */
interface Waits {
  drainMs: number
  readMs: number
}

interface SyncRound {
  idle: Waits
  busy: Waits
}

/** The tally's value is the part of the work that the drain waited for. */
export async function checkSync(workload: Workload, firstUnit: number): Promise<Tally> {
  const startMs = performance.now()
  const rounds: SyncRound[] = []
  let unit = firstUnit
  for (;;) {
    const round = workload.borrow(() => ({
      idle: timeWaits(workload, 0),
      busy: timeWaits(workload, UNITS * unit),
    }))
    rounds.push(round)
    const shares = waitShares(rounds)
    const outcome = tally(shares, WAITS)
    if (outcome.isSettled || !mayTakeMore(rounds.length, startMs)) return outcome
    if (!WAITS.accepts(shares.at(-1)!)) {
      unit = lengthenUnit(unit, (round.busy.drainMs + round.busy.readMs) / UNITS)
    }
    await workload.nextTask()
  }
}

function timeWaits({ draw, drain, drainAsSyncTimer }: Workload, amount: number): Waits {
  drain()
  const startMs = performance.now()
  draw(amount)
  drainAsSyncTimer()
  const drainedMs = performance.now()
  drain()
  return { drainMs: drainedMs - startMs, readMs: performance.now() - drainedMs }
}

function waitShares(rounds: SyncRound[]): number[] {
  const fixedDrainMs = Math.min(...rounds.map(({ idle }) => idle.drainMs))
  const fixedReadMs = Math.min(...rounds.map(({ idle }) => idle.readMs))
  return rounds.map(({ busy }) => {
    const waitedMs = Math.max(busy.drainMs - fixedDrainMs, 0)
    const missedMs = Math.max(busy.readMs - fixedReadMs, 0)
    return waitedMs / (waitedMs + missedMs) || 0
  })
}
