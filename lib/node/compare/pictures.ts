// Finds whether the two pages look the same, from their canvases after the same number of frames.

import type { Picture } from '../../analysis/diff/types.js'
import { canvasesChange, sizesOf, type CanvasPixels } from './canvas-pixels.js'
import type { Sides } from './load-both.js'
import type { Side } from './side.js'

/** Of the head's change. A base that differs from itself by more, in share and in error, explains it. */
const UNSTEADY_SHARE = 0.5

const UNKNOWN: Picture = { verdict: 'unknown', changedShare: null, error: null }

type Viewed = Pick<Side, 'frames' | 'pixels' | 'hasCanvasOutOfSight'>

export class Pictures {
  result = UNKNOWN
  /** What `result` is about. Null until both have been seen. */
  compared: Sides<CanvasPixels[]> | null = null
  /** A change is believed once the base has shown the same picture at this frame of another load. */
  awaitedFrame: number | null = null

  /** Call when both pages have drawn as many frames, and at most once for a frame of a load. */
  async take(base: Viewed, head: Viewed): Promise<void> {
    if (!this.compared) await this.#compare(base, head)
    else if (base.frames === this.awaitedFrame) await this.#confirm(base)
  }

  /** Why they could not be compared pixel by pixel, if so. */
  mismatch(): string | null {
    if (!this.compared) return null
    const [base, head] = [this.compared.base, this.compared.head].map(sizesOf)
    if (base === head) return null
    return `the picture counts as wholly changed, as base shows ${base} pixels of canvas and head ${head}`
  }

  async #compare(...sides: [base: Viewed, head: Viewed]): Promise<void> {
    const base = await sides[0].pixels()
    const head = base && (await sides[1].pixels())
    if (!head) return
    // The edge of the viewport may lie just between the places of one canvas in the two pages.
    if (base.length !== head.length && sides.some((side) => side.hasCanvasOutOfSight)) return
    this.compared = { base, head }
    this.result = canvasesChange(base, head)
    if (this.result.verdict === 'changed') this.awaitedFrame = sides[0].frames
  }

  async #confirm(base: Viewed): Promise<void> {
    this.awaitedFrame = null
    const again = await base.pixels()
    if (!again) return
    const own = canvasesChange(this.compared!.base, again)
    const explains = (figure: 'changedShare' | 'error') =>
      own[figure] > this.result[figure]! * UNSTEADY_SHARE
    if (explains('changedShare') && explains('error'))
      this.result = { verdict: 'unsteady', changedShare: null, error: null }
  }
}
