// Times whole replays by the page's clock, which needs no GPU timer.

import type { Timings } from '../../model/edits.js'
import { median } from '../../model/statistics.js'
import type { Replay, Playable } from './frame.js'

/** Repeats must take this many drains, within the bounds, and this many steps of the clock. */
const SAMPLE = { drains: 20, leastMs: 8, mostMs: 60, clockSteps: 80 }
const MAX_REPEATS = 200
const DRAIN_READINGS = 5

export class ReplayTimer {
  readonly #replay: Pick<Replay, 'drain' | 'unaltered'>
  readonly #clockStepMs: number
  readonly #nowMs: () => number
  #drainMs = 0
  #repeats = 0

  constructor(
    replay: Pick<Replay, 'drain' | 'unaltered'>,
    clockStepMs: number,
    nowMs: () => number,
  ) {
    this.#replay = replay
    this.#clockStepMs = clockStepMs
    this.#nowMs = nowMs
  }

  /** Rounds of all of them, for about so long, and at least one. */
  async time(playables: Playable[], forMs: number): Promise<Omit<Timings, 'outcomes'>> {
    if (this.#repeats === 0) await this.#calibrate()
    const startMs = this.#nowMs()
    const roundsMs: number[][] = []
    let order = playables.map((_, index) => index)
    do {
      // A round and its mirror cancel a drift. In a fixed order, each would inherit the same caches.
      order = roundsMs.length % 2 ? order.reverse() : shuffled(order)
      const timesMs: number[] = []
      for (const index of order) timesMs[index] = await this.#sample(playables[index])
      roundsMs.push(timesMs)
    } while (this.#nowMs() < startMs + forMs)
    return { roundsMs, stepMs: this.#clockStepMs / this.#repeats, tookMs: this.#nowMs() - startMs }
  }

  async #calibrate(): Promise<void> {
    const drainsMs: number[] = []
    while (drainsMs.length < DRAIN_READINGS) drainsMs.push(await this.#measure(() => {}))
    this.#drainMs = median(drainsMs)
    const { drains, leastMs, mostMs, clockSteps } = SAMPLE
    const wantedMs = Math.max(
      Math.min(Math.max(drains * this.#drainMs, leastMs), mostMs),
      clockSteps * this.#clockStepMs,
    )
    // One repeat says little of a frame that is shorter than the clock's step.
    for (this.#repeats = 1; this.#repeats < MAX_REPEATS;) {
      const allMs = (await this.#sample(this.#replay.unaltered)) * this.#repeats
      if (allMs >= wantedMs * 0.8) return
      const growth = Math.min(wantedMs / Math.max(allMs, this.#clockStepMs), 10)
      this.#repeats = Math.min(Math.ceil(this.#repeats * growth), MAX_REPEATS)
    }
  }

  async #sample(playable: Playable): Promise<number> {
    const ms = await this.#measure(playable.stage(this.#repeats))
    return Math.max(ms - this.#drainMs, 0) / this.#repeats
  }

  async #measure(play: () => void): Promise<number> {
    await this.#replay.drain()
    const startMs = this.#nowMs()
    play()
    await this.#replay.drain()
    return this.#nowMs() - startMs
  }
}

function shuffled(items: number[]): number[] {
  const places = crypto.getRandomValues(new Uint32Array(items.length))
  return [...items].sort((a, b) => places[a] - places[b])
}
