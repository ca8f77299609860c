// The one check of what a change did to a picture, for replays and for `compare`.

import pixelmatch from 'pixelmatch'
import type { PictureChange } from './why.js'

/** A picture is close if its worst tile differs by no more. Source: judgement, bench/fixes. */
export const CLOSE_PICTURE_ERROR = 0.02
/** A mean over the whole picture would hide a small, bright change. */
const TILE_PIXELS = 32
/**
 * pixelmatch counts the pixels that differ by over a distance, where 1 is black against white. Those
 * counts, each weighted by the range of distances that it stands for, add up to the mean distance.
 */
const STEPS = [
  { threshold: 0.02, weight: 0.04 },
  { threshold: 0.06, weight: 0.08 },
  { threshold: 0.18, weight: 0.22 },
  { threshold: 0.5, weight: 0.66 },
]

/** Opaque RGBA. */
export interface Pixels {
  width: number
  height: number
  data: Uint8Array
}

/** Both have the same size. An edge that is only smoothed differently counts as changed, but adds no error. */
export function pictureChange(before: Pixels, after: Pixels): PictureChange {
  const { width, height } = before
  const [a, b] = [before, after].map(
    ({ data }) => new Uint32Array(data.buffer, data.byteOffset, width * height),
  )
  let changed = 0
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) changed++
  if (changed === 0) return { verdict: 'same', changedShare: 0, error: 0 }

  const windowSize = Math.min(TILE_PIXELS, width, height)
  let error = 0
  for (const { threshold, weight } of STEPS) {
    const count = pixelmatch(before.data, after.data, null, width, height, {
      threshold,
      windowSize,
    })
    if (count === 0) break
    error += (weight * count) / windowSize ** 2
  }
  const verdict = error <= CLOSE_PICTURE_ERROR ? 'close' : 'changed'
  return { verdict, changedShare: changed / a.length, error: Math.min(error, 1) }
}

/** `before`, faded, with what differs in red, and edges that are only smoothed differently in yellow. */
export function differenceImage(before: Pixels, after: Pixels): Pixels {
  const { width, height } = before
  const data = new Uint8Array(before.data.length)
  pixelmatch(before.data, after.data, data, width, height, {
    threshold: STEPS[0].threshold,
    alpha: 0.25,
  })
  return { width, height, data }
}
