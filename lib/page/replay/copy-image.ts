// Copies what a page uploads from, since it may draw on it again, or close it, before a replay.

import { imageSize } from '../hooks/image-size.js'
import type { FrameLog } from './frame.js'
import { contextOf } from './images/thumbnail.js'

/** Closed along with the frame. */
export type ImageCopies = { close(): void }[]

export function isImage(value: unknown): boolean {
  return /Image|Canvas|Video/.test(classOf(value))
}

export function copyImage(image: object, log: FrameLog, copies: ImageCopies): object {
  const kind = classOf(image)
  if (kind === 'HTMLImageElement') {
    // It can't change, except to load another. A twin has its picture at once, if the browser has kept that.
    const twin = (image as HTMLImageElement).cloneNode() as HTMLImageElement
    return twin.complete && twin.naturalWidth > 0 ? twin : image
  }
  const { width = 0, height = 0 } = imageSize(image)
  if (width * height === 0) return image
  log.reserve(width * height * 4)
  if (kind.includes('Canvas')) {
    // Each upload from a canvas on the GPU holds a file handle for a while. Thousands crash Chrome's GPU process.
    const context = contextOf(width, height)
    context.drawImage(image as OffscreenCanvas, 0, 0)
    return context.canvas
  }
  const copy = kind.includes('Video') ? new VideoFrame(image as VideoFrame) : structuredClone(image)
  if ('close' in copy) copies.push(copy as VideoFrame)
  return copy
}

/** Unlike `instanceof`, it holds for the objects of other windows. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1)
}
