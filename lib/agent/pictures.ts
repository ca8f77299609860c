// Takes pictures on one context, in frames that follow its recording and are no part of it.

import { reasonOf, type Camera, type Subject } from '../instrument/pictures/camera.js'
import { thumbnailOf, type Thumbnail } from '../instrument/pictures/thumbnail.js'
import { isTickAwaited, tickCount } from '../intercept/ticks.js'

/** So many animation frames with no drawing show that the page is at rest, and not held up. */
const RESTING_TICKS = 3
/** WebGPU says only some frames later whether a target can be read. */
const PREPARING_FRAMES = 120

export interface PictureOrder {
  subjects: Subject[]
  /** The engine draws upside down into all but the canvas. */
  isOffscreenFlipped: boolean
  /** A scope may be in only some frames. */
  maxFrames: number
  /** How long to wait for each frame, while the page is free to draw it. */
  patienceMs: number
  limitMs: number
}

export interface PictureResult {
  frames: number
  /** For each subject: its picture, why it has none, or null if it wasn't drawn. */
  outcomes: (Thumbnail | string | null)[]
}

export class PictureSession {
  readonly result: Promise<PictureResult>
  readonly #order: PictureOrder
  readonly #camera: Camera
  readonly #onEnd: () => void
  readonly #startMs = performance.now()
  #resolve!: (result: Promise<PictureResult>) => void
  #timer: ReturnType<typeof setTimeout> | undefined
  #frames = 0
  #lastFrameTick = tickCount
  #isOver = false

  /** `onEnd` is called as soon as no more frames are needed. */
  constructor(order: PictureOrder, camera: Camera, onEnd: () => void) {
    this.#order = order
    this.#camera = camera
    this.#onEnd = onEnd
    this.result = new Promise((resolve) => (this.#resolve = resolve))
    this.#awaitFrame()
  }

  /** Call after each frame that drew. */
  afterFrame(): void {
    this.#camera.afterFrame()
    this.#lastFrameTick = tickCount
    const maxFrames = this.#camera.isPreparing?.() ? PREPARING_FRAMES : this.#order.maxFrames
    if (++this.#frames >= maxFrames || this.#camera.isDone() || this.#isLate()) this.end()
    else this.#awaitFrame()
  }

  end(): void {
    if (this.#isOver) return
    this.#isOver = true
    clearTimeout(this.#timer)
    this.#resolve(this.#develop())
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

  async #develop(): Promise<PictureResult> {
    const shots = await this.#camera.finish()
    const outcomes = this.#order.subjects.map((subject) => {
      const shot = shots.get(subject) ?? null
      return shot && typeof shot === 'object' ? thumbnailOf(shot).catch(reasonOf) : shot
    })
    return { frames: this.#frames, outcomes: await Promise.all(outcomes) }
  }
}
