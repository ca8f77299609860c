// Watches frames of one context that follow its recording and are no part of it.

import { isTickAwaited, tickCount } from './ticks.js'

/** So many animation frames with no drawing show that the page is at rest, and not held up. */
const RESTING_TICKS = 3
export interface ExtraFramesOrder {
  /** What is looked for may be in only some frames. */
  maxFrames: number
  /** How long to wait for each frame, while the page is free to draw it. */
  patienceMs: number
  limitMs: number
}

export interface FrameWatcher<Result> {
  afterFrame?(): void
  /** Whether more frames would add nothing. */
  isDone?(): boolean
  /** Stops watching at once. */
  finish(frames: number): Result | Promise<Result>
}

export class ExtraFrames<Result> {
  readonly result: Promise<Result>
  readonly #order: ExtraFramesOrder
  readonly #watcher: FrameWatcher<Result>
  readonly #onEnd: () => void
  readonly #startMs = performance.now()
  #resolve!: (result: Result | Promise<Result>) => void
  #timer: ReturnType<typeof setTimeout> | undefined
  #frames = 0
  #lastFrameTick = tickCount
  #isOver = false

  /** `onEnd` is called as soon as no more frames are needed. */
  constructor(order: ExtraFramesOrder, watcher: FrameWatcher<Result>, onEnd: () => void) {
    this.#order = order
    this.#watcher = watcher
    this.#onEnd = onEnd
    this.result = new Promise((resolve) => (this.#resolve = resolve))
    this.#awaitFrame()
  }

  /** Call after each frame that drew. */
  afterFrame(): void {
    const watcher = this.#watcher
    watcher.afterFrame?.()
    this.#lastFrameTick = tickCount

    if (++this.#frames >= this.#order.maxFrames || watcher.isDone?.() || this.#isLate()) this.end()
    else this.#awaitFrame()
  }

  end(): void {
    if (this.#isOver) return
    this.#isOver = true
    clearTimeout(this.#timer)
    this.#resolve(this.#watcher.finish(this.#frames))
    this.#onEnd()
  }

  #isLate(): boolean {
    return performance.now() - this.#startMs > this.#order.limitMs
  }

  #awaitFrame(): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => {
      // Behind a busy GPU, the browser gives no animation frames.
      const isHeldUp = isTickAwaited && tickCount - this.#lastFrameTick < RESTING_TICKS
      if (isHeldUp && !this.#isLate()) this.#awaitFrame()
      else this.end()
    }, this.#order.patienceMs)
  }
}
