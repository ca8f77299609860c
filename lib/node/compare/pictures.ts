// Says whether the two pages look the same, from a screenshot of each after the same number of frames.

import { PNG } from 'pngjs'
import type { Picture } from '../../analysis/diff/types.js'
import { HUNG } from '../record/guard.js'
import type { Side } from './side.js'
import { LEAST_PIXEL_DIFFERENCE } from '../../analysis/thresholds.js'

export class Pictures {
  result: Picture = { verdict: 'unknown', changedShare: null }
  /** A change is believed once the base has shown the same picture at this frame of another load. */
  awaitedFrame: number | null = null
  #ofBase: Uint8Array | undefined

  /** Call when both pages have drawn as many frames. */
  async take(base: Side, head: Side): Promise<void> {
    if (this.result.verdict === 'unknown') {
      this.#ofBase = await screenshotOf(base)
      const changedShare = shareChanged(this.#ofBase, await screenshotOf(head))
      this.result = { verdict: changedShare > 0 ? 'changed' : 'same', changedShare }
      if (changedShare > 0) this.awaitedFrame = base.frames
    } else if (base.frames === this.awaitedFrame) {
      this.awaitedFrame = null
      const ownShare = shareChanged(this.#ofBase!, await screenshotOf(base))
      if (ownShare * 2 > this.result.changedShare!)
        this.result = { verdict: 'unsteady', changedShare: null }
    }
  }
}

function screenshotOf({ page, recording }: Side): Promise<Uint8Array> {
  const taking = page.screenshot({ optimizeForSpeed: true, captureBeyondViewport: false })
  return recording.guard.wait(taking, HUNG)
}

export function shareChanged(...pngs: [Uint8Array, Uint8Array]): number {
  const [before, after] = pngs.map((png) => PNG.sync.read(Buffer.from(png)).data)
  if (before.length !== after.length) return 1
  const differs = (byte: number) => Math.abs(before[byte] - after[byte]) >= LEAST_PIXEL_DIFFERENCE
  let changed = 0
  for (let byte = 0; byte < before.length; byte += 4) {
    if (differs(byte) || differs(byte + 1) || differs(byte + 2)) changed++
  }
  return changed / (before.length / 4)
}
