import type { TreeBounds } from '../timers/timer.js'

/** The two clocks may run this much apart. Crystals are ten times better. */
const MAX_DRIFT = 1e-3
const MAX_DRIFT_ALLOWANCE_NS = 1e6
/** Covers the coarsest common `performance.now()`, Firefox's, at both ends. */
export const CLOCK_TOLERANCE_NS = 2e6

/**
 * Timer queries give durations and no timestamps, so this estimates where each tree starts on the
 * CPU's clock: as early as everything known allows. Trees must come in order.
 */
export class ClockAligner {
  /** Turns false for good once the GPU claims more time than has passed. */
  fits = true
  startNs = 0
  uncertaintyNs = 0
  #previousEndNs = 0
  /** The start of the latest tree that ran as soon as it was issued. */
  #anchorNs = 0
  /** The GPU was certainly busy until then, whatever the gaps and the drift. */
  #certainEndNs = 0

  place({ issuedNs, earliestNs, latestNs, widthNs, gapNs }: TreeBounds): void {
    // The gap carries a backlog forward from tree to tree, but it would carry drift too. So a lead
    // that drift could explain is dropped, as is one that the result's arrival contradicts.
    const chainedNs = this.#previousEndNs + gapNs
    const driftNs = Math.min((chainedNs - this.#anchorNs) * MAX_DRIFT, MAX_DRIFT_ALLOWANCE_NS)
    const isQueued = chainedNs > earliestNs + driftNs && chainedNs <= latestNs
    const startNs = isQueued
      ? chainedNs
      : Math.max(earliestNs, Math.min(this.#previousEndNs, latestNs))
    if (startNs === earliestNs) this.#anchorNs = startNs

    const certainStartNs = Math.max(earliestNs, this.#certainEndNs)
    if (certainStartNs > latestNs + CLOCK_TOLERANCE_NS) this.fits = false

    // A driver that leaves out idle time hides stalls inside the tree, whose first work may then
    // have run well before the place where the tree is drawn.
    const soonestNs = Math.max(issuedNs, this.#certainEndNs)
    this.uncertaintyNs = Math.max(latestNs - startNs, startNs - soonestNs, 0)
    this.startNs = startNs
    this.#previousEndNs = startNs + widthNs
    this.#certainEndNs = certainStartNs + widthNs * (1 - MAX_DRIFT)
  }
}
