// Compares two pictures of a frame.

import { type Pixels, pictureChange } from '../../../model/picture-change.js'
import type { PictureChange } from '../../../model/why.js'
import { type Raster, type Size, scaled } from './raster.js'
import { contextOf } from './thumbnail.js'

/** Behind what is transparent, so that both black and white show. */
const BACKDROP = 128
/** Of 255. Less is dithering. */
const LEAST_VISIBLE_STEP = 3
/** At this size, a picture of fewer pixels is still the same picture. */
const OUTLINE = { sidePixels: 64, mostError: 0.04 }

/** They have the same kind. It goes by their bits, as NaN differs from itself. */
export function changedShareOf(a: Raster, b: Raster): number {
  if (a.width !== b.width || a.height !== b.height) return 1
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)]
  const wordsPerPixel = wordsA.length / (a.width * a.height)
  let changed = 0
  for (let word = 0; word < wordsA.length; word++) {
    if (wordsA[word] === wordsB[word]) continue
    word = (Math.floor(word / wordsPerPixel) + 1) * wordsPerPixel - 1
    changed++
  }
  return changed / (a.width * a.height)
}

/** Both are scaled to `size`, as the browser would to show them. */
export function changeOf(before: Raster, after: Raster, size: Size = before): PictureChange {
  const changedShare = changedShareOf(before, after)
  if (changedShare === 0) return { verdict: 'same', changedShare, error: 0 }
  const change = pictureChange(pixelsOf(before, size), pixelsOf(after, size))
  if (before.width !== after.width) return change
  // Values that differ may still show as one colour.
  return { ...change, changedShare, verdict: change.verdict === 'same' ? 'close' : change.verdict }
}

/** Whether they show the same things in the same places, however sharply. */
export function haveOneOutline(a: Raster, b: Raster): boolean {
  const size = scaled(a, Math.min(OUTLINE.sidePixels / Math.max(a.width, a.height), 1))
  return (
    pictureChange(pixelsOf(a, size, 'high'), pixelsOf(b, size, 'high')).error <= OUTLINE.mostError
  )
}

export function isVisiblyOther(a: Raster, b: Raster): boolean {
  if (a.values.length !== b.values.length) return true
  const least = a.kind === 'bytes' ? LEAST_VISIBLE_STEP : LEAST_VISIBLE_STEP / 255
  for (let at = 0; at < a.values.length; at++)
    if (Math.abs(a.values[at] - b.values[at]) >= least) return true
  return false
}

/** Top row first. Its alpha is taken to be premultiplied. */
export function pixelsOf(
  raster: Raster,
  size: Size = raster,
  quality: ImageSmoothingQuality = 'low',
): Pixels {
  const { width, height, values, kind, isBottomUp } = raster
  const gain = kind === 'bytes' || kind === 'integer' ? 1 : 255
  const rgba = new Uint8ClampedArray(width * height * 4)
  for (let row = 0, to = 0; row < height; row++) {
    const start = (isBottomUp ? height - 1 - row : row) * width * 4
    for (let from = start; from < start + width * 4; from += 4) {
      const behind = BACKDROP * Math.max(1 - (values[from + 3] * gain) / 255, 0) || 0
      for (let channel = 0; channel < 3; channel++)
        rgba[to++] = values[from + channel] * gain + behind
      rgba[to++] = 255
    }
  }
  if (size.width === width && size.height === height)
    return { width, height, data: new Uint8Array(rgba.buffer) }
  const [whole, context] = [contextOf(width, height), contextOf(size.width, size.height)]
  whole.putImageData(new ImageData(rgba, width, height), 0, 0)
  context.imageSmoothingQuality = quality
  context.drawImage(whole.canvas, 0, 0, size.width, size.height)
  const { data } = context.getImageData(0, 0, size.width, size.height)
  return { width: size.width, height: size.height, data: new Uint8Array(data.buffer) }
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
