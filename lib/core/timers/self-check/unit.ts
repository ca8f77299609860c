// Sizes a unit of work to the GPU.

import type { Workload } from './workload.js'

const MIN_UNIT_MS = 12
const MAX_UNIT_MS = 30
const MAX_AMOUNT = 1 << 22
const MAX_LENGTHENING = 4

/** The wall-clock time of `work` and one read-back. Call it inside `borrow`. */
export function drainedMs({ drain }: Workload, work: () => void): number {
  drain()
  const startMs = performance.now()
  work()
  drain()
  return performance.now() - startMs
}

/** An amount that outlasts a read-back. Call it inside `borrow`. */
export function findUnit(workload: Workload): number {
  const onceMs = (amount: number) => drainedMs(workload, () => workload.draw(amount))
  const bestMs = (amount: number) => Math.min(onceMs(amount), onceMs(amount))
  const fixedMs = bestMs(1)
  const unitMs = Math.min(Math.max(MIN_UNIT_MS, 2 * fixedMs), MAX_UNIT_MS)
  for (let amount = 8; ; amount *= 3) {
    const workMs = bestMs(amount) - fixedMs
    if (workMs > unitMs / 2) return Math.max(2, Math.round((amount * unitMs) / workMs))
    if (amount > MAX_AMOUNT) return amount
  }
}

/**
 * For after a wrong round. A delay spoils longer work less, and a delay during `findUnit` will have
 * made the unit far too short.
 */
export function lengthenUnit(unit: number, measuredMs: number): number {
  const factor = Math.min(MAX_UNIT_MS / Math.max(measuredMs, 0), MAX_LENGTHENING)
  return Math.max(unit, Math.min(Math.round(unit * factor), MAX_AMOUNT))
}
