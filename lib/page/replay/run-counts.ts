// Adds up the counters that a counting shader has left, and paints each as a heat map.

import type { Runs } from '../../model/shader-split.js'
import type { Counters } from './frame.js'
import { type Raster, resampled } from './images/raster.js'
import { type Thumbnail, thumbnailOf } from './images/thumbnail.js'

/** From no runs to the most. */
const HEAT = [0x0b0b3b, 0x5b1f9e, 0xd1356b, 0xf98e21, 0xfff3a3]

export type MappedRuns = Runs & { least: number; map?: Thumbnail }

export class RunCounts {
  readonly #totals: { sum: number; least: number; most: number }[]
  #pixels = 0
  /** The visit to a target that covers the most. */
  #widest: { counters: Counters; pixels: number } | undefined

  constructor(countersPerPixel: number) {
    this.#totals = Array.from({ length: countersPerPixel }, () => ({
      sum: 0,
      least: Infinity,
      most: 0,
    }))
  }

  add = (counters: Counters): void => {
    const { values } = counters
    let pixels = 0
    for (let at = 0; at < values.length; at += this.#totals.length) {
      if (values[at] === 0) continue
      pixels++
      this.#totals.forEach((total, counter) => {
        const runs = runsAt(values, at, counter)
        total.sum += runs
        total.least = Math.min(total.least, runs)
        total.most = Math.max(total.most, runs)
      })
    }
    this.#pixels += pixels
    if (pixels > (this.#widest?.pixels ?? 0)) this.#widest = { counters, pixels }
  }

  /** For each counter. Empty if the shader drew no pixel. */
  async results(isMapped: boolean): Promise<MappedRuns[]> {
    if (!this.#widest) return []
    return Promise.all(
      this.#totals.map(async ({ sum, least, most }, counter) => {
        const raster = isMapped && most > 0 && this.#painted(counter, most)
        const map = raster ? await thumbnailOf({ rasters: [raster], remarks: [] }) : undefined
        return { mean: sum / this.#pixels, least, most, map }
      }),
    )
  }

  #painted(counter: number, most: number): Raster {
    const { counters } = this.#widest!
    return resampled(counters, (pixel) => {
      const at = pixel * this.#totals.length
      return counters.values[at] === 0 ? 0 : heatOf(runsAt(counters.values, at, counter) / most)
    })
  }
}

function runsAt(values: Uint16Array, at: number, counter: number): number {
  return values[at + counter] - Number(counter === 0)
}

function heatOf(share: number): number {
  const place = share * (HEAT.length - 1)
  const [low, high] = [HEAT[Math.floor(place)], HEAT[Math.ceil(place)]]
  const mixed = (shift: number) =>
    Math.round(((low >> shift) & 255) * (1 - (place % 1)) + ((high >> shift) & 255) * (place % 1))
  return (mixed(16) << 16) | (mixed(8) << 8) | mixed(0)
}
