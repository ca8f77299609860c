// What taking pictures is, for either API: the scopes that are wanted, and the pixels that were read.

import type { ScopePicture } from '../../model/pictures.js'

/** Twice a thumbnail's, so that shrinking smooths it. */
const READ_SIDE_PIXELS = 640
const READ_PIXELS = 640 * 360

/** Its path is as the page knows it. */
export type Subject = Pick<ScopePicture, 'path' | 'kind'>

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
}

export interface TargetImage {
  /** Shown side by side: a pass's outputs, faces or layers. */
  rasters: Raster[]
  /** For a lone raster: 1 for each pixel that is to be shown. */
  mask?: Uint8Array
  /** For the caption. */
  remarks: string[]
}

/** Watches the frames that come after it is made. Its recorder must be running. */
export interface Readback {
  afterFrame(): void
  /** Whether more frames would add nothing. */
  isDone(): boolean
  /** Whether a subject has been drawn, and yet needs a later frame. */
  isPreparing?(): boolean
  /** Stops watching at once. A string says why there is no image. Those never drawn are absent. */
  finish(): Promise<Map<Subject, TargetImage | string>>
}

/** Its message ends the sentence "There is no picture, as …". */
export class Unpictured extends Error {}

export function reasonOf(error: unknown): string {
  return error instanceof Unpictured ? error.message : `reading it failed (${error})`
}

export function readSize({ width, height }: Size): Size {
  const bySide = READ_SIDE_PIXELS / Math.max(width, height)
  return scaled({ width, height }, Math.min(1, bySide, Math.sqrt(READ_PIXELS / (width * height))))
}

export function scaled({ width, height }: Size, scale: number): Size {
  return { width: Math.round(width * scale) || 1, height: Math.round(height * scale) || 1 }
}

export function isWithin(path: string[], outer: string[]): boolean {
  return outer.every((name, depth) => name === path[depth])
}
