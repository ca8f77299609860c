// Keeps both pages at the same frame, by giving them turns in the order ABBA.

import type { Side, Turn } from './side.js'

/** How long a turn waits for its frames. */
export const PATIENCE_MS = { warming: 300, scripted: 300, measuring: 1500 }
/** A short turn cancels more noise. A longer one has more frames, which keep a fast GPU busy. */
const TURN_MS = 20
const MAX_TURN_FRAMES = 64

export class Rounds {
  turnFrames = 1
  /** Some page chose to draw nothing in its latest turn. */
  isResting = false
  /** Until this is cleared, a page that waits for its turn still gets its timers and messages. */
  isLoading = true
  /** It is reversed after each round. */
  readonly #order: Side[]
  #drawnAtMs = performance.now()

  constructor(
    readonly sides: [base: Side, head: Side],
    isHeadFirst: boolean,
  ) {
    this.#order = isHeadFirst ? sides.toReversed() : [...sides]
  }

  fewestFrames(): number {
    return Math.min(...this.sides.map(({ frames }) => frames))
  }

  mostFrames(): number {
    return Math.max(...this.sides.map(({ frames }) => frames))
  }

  /** Each page draws up to that frame. One that is ahead waits, unless the other has stopped drawing. */
  async play(frame: number, patienceMs: number): Promise<Map<Side, Turn>> {
    const turns = new Map<Side, Turn>()
    const leastFrames = this.isResting ? 1 : 0
    const fewestBefore = this.fewestFrames()
    this.isResting = false
    for (const side of this.#order) {
      const before = side.frames
      const frames = Math.max(frame - before, leastFrames)
      if (frames === 0) continue
      turns.set(side, await side.takeTurn(frames, patienceMs, this.isLoading))
      const isSlow =
        side.wasStarved && performance.now() - this.#drawnAtMs < side.recording.options.timeoutMs
      this.isResting ||= side.frames === before && !isSlow
    }
    if (this.fewestFrames() > fewestBefore) this.#drawnAtMs = performance.now()
    this.#order.reverse()
    return turns
  }

  async playUntil(frame: number): Promise<void> {
    this.isResting = false
    while (this.fewestFrames() < frame && !this.isResting) {
      await this.play(Math.min(this.fewestFrames() + this.turnFrames, frame), PATIENCE_MS.measuring)
    }
  }

  /** `turnMs` is how long a turn of the present length took. */
  fitTurns(turnMs: number, mostFrames: number = MAX_TURN_FRAMES): void {
    const frames = Math.round((this.turnFrames * TURN_MS) / turnMs)
    this.turnFrames = Math.min(Math.max(frames, 1), mostFrames)
  }
}
