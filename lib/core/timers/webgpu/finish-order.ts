import { Coverage } from '../../../model/coverage.js'
import type { Work } from './work.js'

/** Twice the passes that one read-back can hold. */
const KEPT_STRETCHES = 4096

/**
 * Gives each pass its rank in the order of finishing, and the time that it adds. It sees the device's
 * own timestamps across frames, so a wait for an earlier frame is taken off too.
 */
export class FinishOrder {
  readonly #coverage = new Coverage()
  /** In the order of submission, which settles ties. */
  #arrived: Work[] = []
  #ranks = 0
  #latestEndNs = -Infinity

  add(pass: Work): void {
    this.#arrived.push(pass)
  }

  /** Bills the passes that were added since the last call. */
  settle(): void {
    if (this.#arrived.length === 0) return
    const passes = this.#arrived.sort((a, b) => a.endNs - b.endNs)
    this.#arrived = []
    const latestEndNs = passes[passes.length - 1].endNs
    // After a reset of the counter, old passes would seem to cover new ones.
    const wasReset = latestEndNs < this.#latestEndNs
    this.#latestEndNs = latestEndNs
    this.#coverage.keepLatest(wasReset ? 0 : KEPT_STRETCHES)
    for (const pass of passes) {
      pass.rank = ++this.#ranks
      pass.addedNs = this.#coverage.add(pass.beginNs, pass.endNs)
    }
  }
}
