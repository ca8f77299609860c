// Makes and copies rectangles of pixels.

import type { Pixels } from '../../model/picture-change.js'
import { PICTURE_BACKDROP } from '../../model/pictures.js'

/** All of the backdrop's colour. */
export function blankPixels(width: number, height: number): Pixels {
  const data = new Uint8Array(width * height * 4)
  Buffer.from(data.buffer).fill(`${PICTURE_BACKDROP.slice(1)}ff`, 'hex')
  return { width, height, data }
}

/** Puts the corner of `source` at that place in `target`. What falls outside is cut off. */
export function paste(target: Pixels, source: Pixels, left: number, top: number): void {
  const [fromX, toX] = [Math.max(left, 0), Math.min(left + source.width, target.width)]
  const [fromY, toY] = [Math.max(top, 0), Math.min(top + source.height, target.height)]
  for (let y = fromY; y < toY && fromX < toX; y++) {
    const start = ((y - top) * source.width + fromX - left) * 4
    const row = source.data.subarray(start, start + (toX - fromX) * 4)
    target.data.set(row, (y * target.width + fromX) * 4)
  }
}
