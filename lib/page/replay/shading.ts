// Adds up the fragments that a replay has counted, and paints them as a map of overdraw.

import type { Coverage, Shading } from '../../model/edits.js'
import type { Layers } from './frame.js'
import { type Raster, resampled } from './images/raster.js'
import { type Thumbnail, thumbnailOf } from './images/thumbnail.js'

const MAX_MAPS = 3
/** For 0 to 4 layers, and then for each doubling. */
const HEAT = [0x000000, 0x1f3a93, 0x1a9e6e, 0xd9d32b, 0xf08c1d, 0xe02f2f, 0xff7be5, 0xffffff]
const LEGEND =
  'times that each pixel is shaded: 1 blue, 2 green, 3 yellow, 4 orange, up to 8 red, up to 16 pink, more white'

export type MappedShading = Shading & { map?: Thumbnail }

export class Shadings {
  readonly #passes = new Map<string, { pass: string[]; pixels: number; fragments: number }>()
  /** By pass: the visit to a target with the most fragments beyond the first layer. */
  readonly #maps = new Map<string, { raster: Raster; worth: number }>()

  /** Without `isMapped`, no maps are made. */
  constructor(readonly isMapped: boolean) {}

  add = (layers: Layers): void => {
    const { pass, counts } = layers
    let [pixels, fragments] = [0, 0]
    for (let at = 0; at < counts.length; at++) {
      pixels += Math.sign(counts[at])
      fragments += counts[at]
    }
    const key = JSON.stringify(pass)
    const old = this.#passes.get(key) ?? { pass, pixels: 0, fragments: 0 }
    this.#passes.set(key, {
      pass,
      pixels: old.pixels + pixels,
      fragments: old.fragments + fragments,
    })
    const worth = fragments - pixels
    if (this.isMapped && worth > (this.#maps.get(key)?.worth ?? 0))
      this.#maps.set(key, { raster: painted(layers), worth })
  }

  /** Undefined if nothing was counted. */
  total(): Coverage | undefined {
    let [pixels, fragments] = [0, 0]
    for (const each of this.#passes.values())
      [pixels, fragments] = [pixels + each.pixels, fragments + each.fragments]
    return this.#passes.size > 0 ? { pixels, layers: fragments / pixels || 0 } : undefined
  }

  /** Those with the most overdraw have a map. */
  byPass(): Promise<MappedShading[]> {
    const ranked = [...this.#maps].sort(([, a], [, b]) => b.worth - a.worth)
    const maps = new Map(ranked.slice(0, MAX_MAPS))
    return Promise.all(
      [...this.#passes].map(async ([key, { pass, pixels, fragments }]) => {
        const raster = maps.get(key)?.raster
        const map = raster && (await thumbnailOf({ rasters: [raster], remarks: [LEGEND] }))
        return { pass, pixels, layers: fragments / pixels || 0, map }
      }),
    )
  }
}

function painted(layers: Layers): Raster {
  return resampled(layers, (pixel) => {
    const count = layers.counts[pixel]
    return HEAT[count <= 4 ? count : Math.min(Math.ceil(Math.log2(count)) + 2, 7)]
  })
}
