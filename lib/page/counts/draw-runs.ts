// Finds long runs of small draws with nothing between them that would keep them from being one.

import { UNBATCHED_DRAWS, UNBATCHED_NS, type Counter } from '../../model/counters.js'
import { NS_PER_MS } from '../../model/recording.js'

/** A run is `FEWEST_DRAWS` or more draws of up to this size, with one program, target and set of textures. */
const MAX_SMALL_PRIMITIVES = 1000
const FEWEST_DRAWS = 50
/** Reading the clock at every draw would add to the cost that is being measured. */
const DRAWS_PER_CLOCK_READING = 16
/** A longer wait among so few draws is other script, or a full command buffer. */
const MAX_READING_GAP_MS = 8

export interface CountSink {
  count(counter: Counter, amount: number): void
}

export class DrawRuns {
  #draws = 0
  /** Not yet counted. */
  #ms = 0
  #readMs = 0
  readonly #clock = performance

  /** The program, the textures or the target have changed. */
  end(): void {
    this.#draws = this.#ms = 0
  }

  add(primitives: number, sink: CountSink): void {
    if (!(primitives <= MAX_SMALL_PRIMITIVES)) return this.end()
    const draws = ++this.#draws
    if (draws >= FEWEST_DRAWS) sink.count(UNBATCHED_DRAWS, draws === FEWEST_DRAWS ? draws : 1)
    // From the second on, so that draws which make no run never read the clock.
    if (draws % DRAWS_PER_CLOCK_READING !== 2) return
    const nowMs = this.#clock.now()
    if (draws > 2 && nowMs - this.#readMs < MAX_READING_GAP_MS) this.#ms += nowMs - this.#readMs
    this.#readMs = nowMs
    if (draws < FEWEST_DRAWS) return
    sink.count(UNBATCHED_NS, Math.round(this.#ms * NS_PER_MS))
    this.#ms = 0
  }
}
