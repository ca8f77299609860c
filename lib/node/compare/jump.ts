// Moves both pages' clocks ahead to a moment of `--at`, alike in every load.

import type { Rounds } from './rounds.js'

/** A later load may need so many more frames to warm up, and still jump at the same one. */
const SPARE_FRAMES = 6
/** After the jump, for what it sets off: a scene that is switched, or a shader that is compiled. */
const LEAD_IN_FRAMES = 5

/**
 * One serves all moments. The first load settles at which frame the pages jump, so that a frame's
 * number stands for one picture in all loads of a moment, and only the clock differs between moments.
 */
export class Jump {
  #from: { frame: number; clockMs: number } | undefined

  /** Call when both pages are warm. The clock never goes back, so a moment that has passed gets no jump. */
  async to(seconds: number, rounds: Rounds): Promise<void> {
    const frame = this.#from?.frame ?? rounds.mostFrames() + SPARE_FRAMES
    await rounds.playUntil(Math.max(frame, rounds.mostFrames()))
    this.#from ??= { frame, clockMs: rounds.sides[0].clockMs ?? 0 }
    const ms = Math.max(seconds * 1000 - this.#from.clockMs, 0)
    await Promise.all(rounds.sides.map((side) => side.skip(ms)))
    await rounds.playUntil(rounds.mostFrames() + LEAD_IN_FRAMES)
  }
}
