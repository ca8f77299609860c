// Compares two pictures of a frame. Pure.

import type { PictureDifference } from '../../../model/edits.js'
import type { Raster } from './raster.js'

/** A mean over the whole picture would hide a small, bright change. */
const TILE_PIXELS = 16

/** They have the same size and kind. */
export function differenceOf(a: Raster, b: Raster): PictureDifference {
  const { width, height, kind } = a
  const fullScale = kind === 'bytes' ? 255 : 1
  const columns = Math.ceil(width / TILE_PIXELS)
  const sums = new Float64Array(columns * Math.ceil(height / TILE_PIXELS))
  // By their bits, as NaN differs from itself.
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)]
  const wordsPerPixel = wordsA.length / (width * height)
  let changed = 0
  for (let word = 0; word < wordsA.length; word++) {
    if (wordsA[word] === wordsB[word]) continue
    const pixel = Math.floor(word / wordsPerPixel)
    word = (pixel + 1) * wordsPerPixel - 1
    let largest = 0
    for (let at = pixel * 4; at < pixel * 4 + 4; at++) {
      const gap = Math.abs(a.values[at] - b.values[at]) / fullScale
      largest = Math.max(largest, gap < 1 ? gap : 1)
    }
    const [row, column] = [pixel / width, pixel % width].map((at) => Math.floor(at / TILE_PIXELS))
    sums[row * columns + column] += largest
    changed++
  }
  const tilePixels = Math.min(width, TILE_PIXELS) * Math.min(height, TILE_PIXELS)
  const error = sums.reduce((worst, total) => Math.max(worst, total)) / tilePixels
  return { changedShare: changed / (width * height), error }
}

export function isOneColour(raster: Raster): boolean {
  const words = wordsOf(raster)
  const wordsPerPixel = words.length / (raster.width * raster.height)
  return words.every((word, at) => word === words[at % wordsPerPixel])
}

export function wordsOf({ values }: Raster): Uint32Array {
  return new Uint32Array(values.buffer)
}

/** A buffer's content, as a row of pixels. */
export function rasterOfBytes(bytes: Uint8Array): Raster {
  const width = Math.ceil(bytes.length / 4)
  const values = new Uint8Array(width * 4)
  values.set(bytes)
  return { width, height: 1, values, kind: 'bytes', channels: 4, isBottomUp: false }
}
