// Shows what a change does to the canvas. A thumbnail would hide it, so before and after are details.

import { type Pixels, differenceImage } from '../../../model/picture-change.js'
import type { ChangePictures } from '../../../model/pictures.js'
import { pixelsOf } from './difference.js'
import { type Raster, type Size, scaled } from './raster.js'
import { contextOf, encode } from './thumbnail.js'

const DETAIL = { width: 288, height: 180 }
const TILE_PIXELS = 32
/** The encoder's own blur must not pass for the change's. */
const DETAIL_QUALITY = 0.93

export async function changePictures(a: Raster, b: Raster, size: Size): Promise<ChangePictures> {
  const [before, after] = [pixelsOf(a, size), pixelsOf(b, size)]
  const centre = worstPlace(before, after)
  const [[left, width], [top, height]] = (['width', 'height'] as const).map((side, axis) => {
    const length = Math.min(DETAIL[side], size[side])
    return [Math.min(Math.max(centre[axis] - (length >> 1), 0), size[side] - length), length]
  })
  const detailOf = (pixels: Pixels) => {
    const context = contextOf(width, height)
    context.putImageData(imageDataOf(pixels), -left, -top)
    return encode(context.canvas, DETAIL_QUALITY)
  }

  const whole = contextOf(size.width, size.height)
  whole.putImageData(imageDataOf(differenceImage(before, after)), 0, 0)
  const scale = Math.min(DETAIL.width / size.width, DETAIL.height / size.height, 1)
  const small = scaled(size, scale)
  const map = contextOf(small.width, small.height)
  map.imageSmoothingQuality = 'high'
  map.drawImage(whole.canvas, 0, 0, small.width, small.height)
  map.strokeRect(left * scale, top * scale, width * scale, height * scale)
  return {
    before: await detailOf(before),
    after: await detailOf(after),
    difference: await encode(map.canvas),
  }
}

/** The middle of the tile that differs most. */
function worstPlace({ width, height, data }: Pixels, after: Pixels): number[] {
  const columns = Math.ceil(width / TILE_PIXELS)
  const sums = new Float64Array(columns * Math.ceil(height / TILE_PIXELS))
  for (let y = 0, at = 0; y < height; y++) {
    const rowStart = Math.floor(y / TILE_PIXELS) * columns
    for (let byte = 0; byte < width * 4; byte++, at++)
      sums[rowStart + Math.floor(byte / 4 / TILE_PIXELS)] += Math.abs(data[at] - after.data[at])
  }
  const worst = sums.reduce((best, total, tile) => (total > sums[best] ? tile : best), 0)
  return [worst % columns, Math.floor(worst / columns)].map((at) => (at + 0.5) * TILE_PIXELS)
}

function imageDataOf({ width, height, data }: Pixels): ImageData {
  return new ImageData(new Uint8ClampedArray(data.buffer as ArrayBuffer), width, height)
}
