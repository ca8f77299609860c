// Turns a raster's values into colours, top row first, and says how. Pure.

import type { Raster } from './raster.js'
import { rangeOf, stretchOf, written, type Stretch } from './stretch.js'

/** Behind what is transparent. Both black and white can be seen on it. */
const BACKDROP = 104
/** The farthest depth stays apart from the black of nothing. */
const FARTHEST_SHADE = 64
const GAMMA = 2.2
const GAMMA_STEPS = 4096
const ALPHA = 3

export interface Painting {
  rgba: Uint8ClampedArray<ArrayBuffer>
  remarks: string[]
}

/** It is opaque, but for where `mask` is 0. A target's alpha is never trusted to hide anything. */
export function paint(raster: Raster, mask?: Uint8Array): Painting {
  const remarks: string[] = []
  let channels = [0, 1, 2].slice(0, raster.channels)
  let range = rangeOf(raster, mask, channels)
  const hasBackdrop = isAlphaCoverage(raster, mask)
  if (hasBackdrop && !mask) remarks.push('grey is transparent')
  if (range.spread === 0 && !hasBackdrop && raster.kind !== 'depth') {
    const alphas = rangeOf(raster, mask, raster.channels > ALPHA ? [ALPHA] : [])
    if (alphas.spread > 0) {
      ;[channels, range] = [[ALPHA], alphas]
      remarks.push('alpha, as the colour is the same all over')
    } else if (!mask) {
      const first = Array.from(raster.values.subarray(0, raster.channels), (each) => written(each))
      remarks.push(`every pixel is ${first.join(', ')}`)
    }
  }
  const stretch = stretchOf(raster, mask, channels, range)
  if (stretch.remark) remarks.push(stretch.remark)

  const { width, height, values, isBottomUp } = raster
  const rgba = new Uint8ClampedArray(width * height * 4)
  const shadeOf = raster.kind === 'depth' ? depthShades(stretch) : shades(stretch)
  const opaque = raster.kind === 'bytes' ? 255 : 1
  const [red, green = red, blue = channels.length === 1 ? red : -1] = channels
  let hasNonNumber = false
  for (let row = 0, to = 0; row < height; row++) {
    const firstPixel = (isBottomUp ? height - 1 - row : row) * width
    for (let pixel = firstPixel; pixel < firstPixel + width; pixel++, to += 4) {
      if (mask && !mask[pixel]) continue
      const from = pixel * 4
      const behind = hasBackdrop ? BACKDROP * (1 - values[from + ALPHA] / opaque) : 0
      const [r, g] = [values[from + red], values[from + green]]
      const b = blue < 0 ? stretch.low : values[from + blue]
      const isNumber = Number.isFinite(r + g + b)
      hasNonNumber ||= !isNumber
      rgba[to] = isNumber ? shadeOf(r) + behind : 255
      rgba[to + 1] = isNumber ? shadeOf(g) + behind : 0
      rgba[to + 2] = isNumber ? shadeOf(b) + behind : 255
      rgba[to + ALPHA] = 255
    }
  }
  if (hasNonNumber) remarks.push('magenta is NaN or infinite')
  return { rgba, remarks }
}

/** Whether the colours look premultiplied by an alpha that tells where something was drawn. */
function isAlphaCoverage(raster: Raster, mask: Uint8Array | undefined): boolean {
  const { values, kind, channels } = raster
  if (channels <= ALPHA || kind === 'integer') return false
  const opaque = kind === 'bytes' ? 255 : 1
  let [isAnyShown, isAnyClear] = [false, false]
  for (let at = 0; at < values.length; at += 4) {
    if (mask && !mask[at / 4]) continue
    const alpha = values[at + ALPHA]
    if (!(alpha >= 0 && alpha <= opaque)) return false
    isAnyShown ||= alpha > 0
    if (alpha === opaque) continue
    isAnyClear = true
    if (Math.max(values[at], values[at + 1], values[at + 2]) > alpha + opaque / 100) return false
  }
  return isAnyShown && isAnyClear
}

function shades({ low, high, hasGamma }: Stretch): (value: number) => number {
  const scale = 1 / (high - low || 1)
  if (!hasGamma) return (value) => (value - low) * scale * 255
  const table = Uint8ClampedArray.from(
    { length: GAMMA_STEPS + 1 },
    (_, step) => 255 * (step / GAMMA_STEPS) ** (1 / GAMMA),
  )
  return (value) => table[Math.round(Math.min(Math.max((value - low) * scale, 0), 1) * GAMMA_STEPS)]
}

/** The least depth is white. */
function depthShades({ low, high }: Stretch): (value: number) => number {
  const scale = (255 - FARTHEST_SHADE) / (high - low || 1)
  return (value) => (value > 0 && value < 1 ? 255 - (value - low) * scale : 0)
}
