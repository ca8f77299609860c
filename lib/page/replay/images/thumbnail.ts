// Makes a small copy of what was read, with the browser's own encoder.

import type { Image, ScopePicture } from '../../../model/pictures.js'
import { scaled, type TargetImage } from './raster.js'
import { paint } from './paint.js'

const SIDE_PIXELS = 320
const QUALITY = 0.8
/** At a quality of 1, WebP loses nothing, which a target of so few pixels needs. */
const LOSSLESS_PIXELS = 64 * 64
/** Shrinking makes thin lines and points faint, and each further coat brings them back. */
const MASKED_COATS = 3

export type Thumbnail = Pick<ScopePicture, 'image' | 'caption'>

export async function thumbnailOf({ rasters, mask, remarks }: TargetImage): Promise<Thumbnail> {
  const columns = Math.ceil(Math.sqrt(rasters.length))
  const rows = Math.ceil(rasters.length / columns)
  const [first] = rasters
  const longSide = Math.max(first.width * columns, first.height * rows)
  const tile = scaled(first, Math.min(1, SIDE_PIXELS / longSide))
  const sheet = contextOf(tile.width * columns, tile.height * rows)
  sheet.imageSmoothingQuality = 'high'
  const ways = rasters.map((raster, index) => {
    const { width, height } = raster
    const { rgba, remarks } = paint(raster, mask)
    const whole = contextOf(width, height)
    whole.putImageData(new ImageData(rgba, width, height), 0, 0)
    const [left, top] = [(index % columns) * tile.width, Math.floor(index / columns) * tile.height]
    for (let coat = 0; coat < (mask ? MASKED_COATS : 1); coat++) {
      sheet.drawImage(whole.canvas, left, top, tile.width, tile.height)
    }
    return remarks.join('; ')
  })
  const notes =
    new Set(ways).size === 1 ? [ways[0]] : ways.map((way, at) => way && `${at + 1}: ${way}`)
  const caption = [...remarks, ...notes].filter(Boolean).join('; ')
  return { image: await encode(sheet.canvas), ...(caption && { caption }) }
}

/** In memory, so that it takes nothing from the GPU. */
export function contextOf(width: number, height: number): OffscreenCanvasRenderingContext2D {
  return new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!
}

export async function encode(canvas: OffscreenCanvas, lossy: number = QUALITY): Promise<Image> {
  const { width, height } = canvas
  const quality = width * height <= LOSSLESS_PIXELS ? 1 : lossy
  const blob = await canvas.convertToBlob({ type: 'image/webp', quality })
  const bytes = new Uint8Array(await blob.arrayBuffer())
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
  // A browser that can't write WebP gives PNG.
  return { type: blob.type as Image['type'], base64, width, height }
}
