// Chooses which values of a raster become black and white, so that something can be seen. Pure.

import type { Raster } from './raster.js'

/** Values that differ by less than this share of the whole range look alike. */
const CROWDED_SHARE = 0.09
/** A few highlights must not put the rest of a picture in the dark. */
const UNCLIPPED_SHARE = 0.95
const SAMPLED_PIXELS = 4000

export interface Stretch {
  low: number
  high: number
  /** The values are taken for linear light. */
  hasGamma?: boolean
  remark?: string
}

/** The finite values of some channels. */
export interface Range {
  least: number
  most: number
  /** The largest difference within one channel. */
  spread: number
}

export function rangeOf(
  { values }: Raster,
  mask: Uint8Array | undefined,
  channels: number[],
  above: number = -Infinity,
  below: number = Infinity,
): Range {
  const range = { least: Infinity, most: -Infinity, spread: 0 }
  for (const channel of channels) {
    let [least, most] = [Infinity, -Infinity]
    for (let pixel = 0; pixel * 4 < values.length; pixel++) {
      const value = values[pixel * 4 + channel]
      if ((mask && !mask[pixel]) || !(value > above && value < below)) continue
      if (value < least) least = value
      if (value > most) most = value
    }
    range.least = Math.min(range.least, least)
    range.most = Math.max(range.most, most)
    range.spread = Math.max(range.spread, most - least)
  }
  return range
}

/** `range` is that of `channels`. */
export function stretchOf(
  raster: Raster,
  mask: Uint8Array | undefined,
  channels: number[],
  range: Range,
): Stretch {
  const { least, most, spread } = range
  if (raster.kind === 'depth') {
    // A depth of 0 or 1 is what it was cleared to.
    const drawn = rangeOf(raster, mask, channels, 0, 1)
    if (drawn.least > drawn.most) return { low: 0, high: 1, remark: 'depth, with nothing in it' }
    return between('depth', drawn.least, drawn.most)
  }
  if (least > most) return { low: 0, high: 1 }
  if (raster.kind === 'bytes') {
    // What one scope drew may well be all of one shade.
    const isCrowded = !mask && spread > 0 && most - least < 255 * CROWDED_SHARE
    return isCrowded ? between('colours', least / 255, most / 255, 255) : { low: 0, high: 255 }
  }
  const words = raster.kind === 'integer' ? 'integers' : 'floats'
  if (least === 0 && most === 0) return { low: 0, high: 1 }
  const isLight = raster.kind === 'float' && channels.length > 1 && most > 0
  if (least === most && !isLight) return between(words, Math.min(least, 0), Math.max(most, 0))
  if (channels.length === 1) {
    // Such a target is often cleared to a value far from the rest.
    const inner = rangeOf(raster, mask, channels, least, most)
    const isApart = inner.spread > 0 && inner.spread < spread * CROWDED_SHARE
    return isApart ? between(words, inner.least, inner.most) : between(words, least, most)
  }
  const isSigned = least < -Math.abs(most) * CROWDED_SHARE
  const isCrowded = !mask && spread > 0 && most - least < Math.abs(most) * CROWDED_SHARE
  if (raster.kind === 'integer' || isSigned || isCrowded) return between(words, least, most)
  if (most <= 1 && most > CROWDED_SHARE)
    return { low: 0, high: 1, hasGamma: true, remark: 'floats, with gamma' }
  const high = most > 1 ? Math.max(1, brightOf(raster, mask, channels)) : most
  const peak = most > high ? ` (the highest is ${written(most)})` : ''
  const remark = `floats, stretched from 0 to ${written(high)}${peak}, with gamma`
  return { low: 0, high, hasGamma: true, remark }
}

/** With as few digits as distinguish it from `other`. */
export function written(value: number, other: number = NaN): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return String(value)
  let digits = 2
  const rounded = (each: number) => Number(each.toPrecision(digits))
  while (digits < 8 && value !== other && rounded(value) === rounded(other)) digits++
  return String(rounded(value))
}

function between(words: string, low: number, high: number, scale: number = 1): Stretch {
  const remark =
    low === high
      ? `${words}, all at ${written(low)}`
      : `${words}, stretched from ${written(low, high)} to ${written(high, low)}`
  return { low: low * scale, high: high * scale, remark }
}

/** The value that only the brightest of the lit pixels pass. */
function brightOf({ values }: Raster, mask: Uint8Array | undefined, channels: number[]): number {
  const lit: number[] = []
  // Odd, so that it doesn't keep to a few columns.
  const step = Math.floor(values.length / 4 / SAMPLED_PIXELS) | 1
  for (let pixel = 0; pixel * 4 < values.length; pixel += step) {
    const value = Math.max(...channels.map((channel) => values[pixel * 4 + channel]))
    if ((!mask || mask[pixel]) && value > 0 && value < Infinity) lit.push(value)
  }
  return lit.sort((a, b) => a - b)[Math.floor(lit.length * UNCLIPPED_SHARE)] ?? 1
}

/** Whether it shows next to nothing as it is. */
export function isFeatureless(raster: Raster): boolean {
  const { spread } = rangeOf(raster, undefined, [0, 1, 2, 3].slice(0, raster.channels))
  return spread <= (raster.kind === 'bytes' ? 255 * CROWDED_SHARE : 0)
}
