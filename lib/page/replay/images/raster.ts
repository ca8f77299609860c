// Pixels that were read from a target of either API.

/** Twice a thumbnail's, so that shrinking smooths it. */
const READ_SIDE_PIXELS = 640
const READ_PIXELS = 640 * 360

export interface Size {
  width: number
  height: number
}

/** One image of a target, at the size that `readSize` gives. */
export interface Raster extends Size {
  /** Four for each pixel, however many `channels` the target has. */
  values: Uint8Array | Float32Array | Int32Array | Uint32Array
  kind: 'bytes' | 'float' | 'integer' | 'depth'
  channels: number
  /** Whether its first row is the lowest of the picture. */
  isBottomUp: boolean
  /** Its target was made before we came, so its size is that of the viewport. */
  isSizeGuessed?: boolean
}

export interface TargetImage {
  /** Shown side by side: a pass's outputs, faces or layers. */
  rasters: Raster[]
  /** For a lone raster: 1 for each pixel that is to be shown. */
  mask?: Uint8Array
  /** For the caption. */
  remarks: string[]
}

export function readSize({ width, height }: Size): Size {
  const bySide = READ_SIDE_PIXELS / Math.max(width, height)
  return scaled({ width, height }, Math.min(1, bySide, Math.sqrt(READ_PIXELS / (width * height))))
}

export function scaled({ width, height }: Size, scale: number): Size {
  return { width: Math.round(width * scale) || 1, height: Math.round(height * scale) || 1 }
}

/** A picture of an image's values, at the size for reading. `colourOf` gives 0xRRGGBB for a pixel's index. */
export function resampled(
  image: Size & { isBottomUp: boolean },
  colourOf: (pixel: number) => number,
): Raster {
  const { width, height } = readSize(image)
  const values = new Uint8Array(width * height * 4)
  const nearest = (at: number, to: number, from: number) => Math.floor(((at + 0.5) * from) / to)
  for (let pixel = 0; pixel < width * height; pixel++) {
    const row = nearest(Math.floor(pixel / width), height, image.height)
    const colour = colourOf(row * image.width + nearest(pixel % width, width, image.width))
    values.set([colour >> 16, (colour >> 8) & 255, colour & 255, 255], pixel * 4)
  }
  return { width, height, values, kind: 'bytes', channels: 4, isBottomUp: image.isBottomUp }
}
