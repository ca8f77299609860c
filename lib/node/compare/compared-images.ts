// The two pictures that were compared, and their difference, as images for the report. Pure.

import { PNG } from 'pngjs'
import { differenceImage, type Pixels } from '../../model/picture-change.js'
import type { Image } from '../../model/pictures.js'
import type { ComparedImages } from '../../ui/html/view-types.js'
import { pairCanvases, type CanvasPixels } from './canvas-pixels.js'
import { blankPixels, paste } from './pixels.js'

/** Three stand side by side, and a noisy one takes nearly 3 bytes a pixel. */
const MAX_SIDE_PIXELS = 800
const PNG_RGB = 2

export function comparedImages(base: CanvasPixels[], head: CanvasPixels[]): ComparedImages {
  const differences = pairCanvases(base, head)?.map(([before, after]) => ({
    ...before,
    ...differenceImage(before, after),
  }))
  return {
    base: encode(shrink(laidOut(base), false)),
    head: encode(shrink(laidOut(head), false)),
    difference: differences ? encode(shrink(laidOut(differences), true)) : null,
  }
}

/** As they lay in the viewport, with the backdrop between them and nothing around. */
function laidOut(canvases: CanvasPixels[]): Pixels {
  const left = Math.min(...canvases.map((each) => each.left))
  const top = Math.min(...canvases.map((each) => each.top))
  const whole = blankPixels(
    Math.max(...canvases.map((each) => each.left + each.width)) - left,
    Math.max(...canvases.map((each) => each.top + each.height)) - top,
  )
  for (const canvas of canvases) paste(whole, canvas, canvas.left - left, canvas.top - top)
  return whole
}

/** By a whole factor. With `keepsMarks` a block takes its reddest mark, which a mean would wash out. */
function shrink({ width, height, data }: Pixels, keepsMarks: boolean): Pixels {
  const factor = Math.ceil(Math.max(width, height) / MAX_SIDE_PIXELS)
  const small = blankPixels(Math.ceil(width / factor), Math.ceil(height / factor))
  for (let top = 0, to = 0; top < height; top += factor) {
    for (let left = 0; left < width; left += factor, to += 4) {
      let [red, green, blue, count, mark] = [0, 0, 0, 0, -1]
      for (let y = top; y < Math.min(top + factor, height); y++) {
        for (let x = left; x < Math.min(left + factor, width); x++, count++) {
          const at = (y * width + x) * 4
          red += data[at]
          green += data[at + 1]
          blue += data[at + 2]
          // All else in a difference image is grey.
          const isMark = keepsMarks && data[at] !== data[at + 2]
          if (isMark && (mark < 0 || data[at + 1] < data[mark + 1])) mark = at
        }
      }
      const mean = [red / count, green / count, blue / count]
      small.data.set(mark < 0 ? mean : data.subarray(mark, mark + 3), to)
    }
  }
  return small
}

function encode({ width, height, data }: Pixels): Image {
  const png = new PNG({ width, height })
  png.data.set(data)
  const base64 = PNG.sync.write(png, { colorType: PNG_RGB }).toString('base64')
  return { type: 'image/png', base64, width, height }
}
