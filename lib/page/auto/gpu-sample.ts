// GPU times on request, where the only timer waits for the GPU: a few frames under the sync timer.
// They then stay on show until the user goes back to the live CPU times.

import { readFindings, type Found } from '../../api/live-findings.js'
import { readLiveView, type LiveView } from '../../api/live-view.js'
import type { AutoContext } from './auto-context.js'

/** It ends at the most frames, or once it has had both the fewest and this much time. */
const MOST_FRAMES = 30
const FEWEST_FRAMES = 5
const LONGEST_MS = 1000

export class GpuSample {
  state: 'checking' | 'measuring' | 'done' = 'checking'
  /** Why it could not be taken, if so. */
  failure: string | undefined
  /** The recording that it interrupted, which Save still writes, and the findings of that. */
  readonly interrupted: LiveView | null
  readonly found: Found | null
  readonly #context: AutoContext
  #stopObserving = () => {}

  constructor(context: AutoContext) {
    this.#context = context
    this.found = readFindings(context.profiler)
    context.hold()
    this.interrupted = readLiveView(context.profiler)
    void Promise.resolve(context.attached.checkTimers()).then(() => this.#measure())
  }

  /** It will end by itself shortly, unlike one that waits for a page at rest to draw. */
  isUnderWay(): boolean {
    return this.state === 'checking' || (this.state === 'measuring' && !this.#isResting())
  }

  /** Call often. A page that draws on demand may give only a few frames, which then have to do. */
  advance(): void {
    if (this.state === 'measuring' && this.#isResting() && this.#frames() > 0) this.#finish()
  }

  /** Goes back to the live times, in a new recording. */
  close(): void {
    this.#finish()
    this.#context.release()
  }

  #measure(): void {
    if (this.state !== 'checking') return
    const context = this.#context
    try {
      context.startWith(context.attached.waitingBackend!, this.#isResting())
    } catch (error) {
      this.failure = (error as Error).message
      return this.#finish()
    }
    this.state = 'measuring'
    // A page that draws on demand may not begin for a while.
    let firstMs: number | undefined
    this.#stopObserving = context.recorder.observe({
      afterFrame: () => {
        const frames = this.#frames()
        const elapsedMs = performance.now() - (firstMs ??= performance.now())
        if (frames >= (elapsedMs >= LONGEST_MS ? FEWEST_FRAMES : MOST_FRAMES)) this.#finish()
      },
    })
  }

  #frames(): number {
    const { frameNumber, settings } = this.#context.recorder
    return frameNumber - settings.warmupFrames
  }

  #isResting(): boolean {
    return performance.now() - this.#context.drawnMs >= LONGEST_MS
  }

  #finish(): void {
    this.state = 'done'
    this.#stopObserving()
    this.#context.stop()
  }
}
