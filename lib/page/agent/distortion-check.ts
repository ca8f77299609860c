// Frames that are timed as one piece show how much the scopes of the others disturb the GPU. They
// come after the recorded ones, since a stall in one would have no name.

import { isTickAwaited, tickCount } from '../frames/ticks.js'
import type { Recorder } from '../../core/recorder/recorder.js'

/** Two in a row even out a page whose frames alternate. */
const WHOLE_IN_A_ROW = 2
/** Prime, so that no short period of the page's keeps in step with it. */
const CYCLE = 5
/** And it takes no more frames than were recorded, to the next whole cycle. */
const MAX_CYCLES = 8
const FEWEST_RECORDED_FRAMES = 4
const MAX_MS = 4000
/** Fewer frames prove nothing, so a slow page gets longer to give these. */
const NEEDED = { frames: 3 * CYCLE, ms: 8000 }
/** With ticks but no frame for this long, the page has stopped drawing. */
const IDLE_MS = 300

export class DistortionCheck {
  readonly #recorder: Recorder
  readonly #firstNumber: number
  readonly #frameCount: number
  readonly #wholeNumbers = new Set<number>()
  readonly #startMs = performance.now()
  #lastFrameMs = this.#startMs
  #lastFrameTick = tickCount
  #frames = 0
  #hasBegun = false

  constructor(recorder: Recorder, recordedFrames: number) {
    this.#recorder = recorder
    this.#firstNumber = recorder.frameNumber
    this.#frameCount = Math.min(Math.ceil(recordedFrames / CYCLE), MAX_CYCLES) * CYCLE
  }

  /** A page that draws on demand would not give the frames. */
  static isPossible(recordedFrames: number): boolean {
    return isTickAwaited && recordedFrames >= FEWEST_RECORDED_FRAMES
  }

  /** Call before a frame opens. */
  beforeFrame(): void {
    if (this.#frames % CYCLE < WHOLE_IN_A_ROW) {
      this.#wholeNumbers.add(this.#recorder.timeNextFrameWhole())
    }
  }

  /** Call after a frame that drew. */
  afterFrame(): void {
    this.#frames++
    this.#lastFrameMs = performance.now()
    this.#lastFrameTick = tickCount
  }

  isOver(intervalMs: number): boolean {
    const nowMs = performance.now()
    // With no ticks, it may only be waiting for the GPU.
    const isResting =
      tickCount > this.#lastFrameTick && nowMs - this.#lastFrameMs > IDLE_MS + CYCLE * intervalMs
    const isLate = nowMs - this.#startMs > (this.#frames < NEEDED.frames ? NEEDED.ms : MAX_MS)
    return !isTickAwaited || isResting || isLate || this.#frames >= this.#frameCount
  }

  /** Takes each tree in turn. Returns whether it came after the recorded ones. */
  holds(frameNumber: number): boolean {
    return (this.#hasBegun ||= frameNumber >= this.#firstNumber)
  }

  isWhole(frameNumber: number): boolean {
    return this.#wholeNumbers.has(frameNumber)
  }
}
