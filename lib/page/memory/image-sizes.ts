// The arithmetic of images and their mip levels, for WebGL and WebGPU alike.

import { formatBytes } from '../../model/bytes.js'
import type { Shape } from './memory-tracker.js'

/** An uncompressed format has blocks of one texel. */
export interface Block {
  bytes: number
  width: number
  height: number
  /** PVRTC stores at least two blocks each way. */
  fewest?: number
}

export interface Extent {
  width: number
  height: number
  /** Layers, or the depth of a volume. */
  depth: number
  /** Its depth halves with each level too. */
  isVolume: boolean
}

export function texel(bytes: number): Block {
  return { bytes, width: 1, height: 1 }
}

/** `level` counts from the one that has this extent. */
export function levelBytes(block: Block, extent: Extent, level: number): number {
  const side = (size: number) => size && Math.max(size >> level, 1)
  const blocks = (size: number, step: number) =>
    Math.max(Math.ceil(side(size) / step), block.fewest ?? 0)
  const depth = extent.isVolume ? side(extent.depth) : extent.depth
  return (
    blocks(extent.width, block.width) * blocks(extent.height, block.height) * depth * block.bytes
  )
}

/** Down to one texel. */
export function allLevels({ width, height, depth, isVolume }: Extent): number {
  return 32 - Math.clz32(Math.max(width, height, isVolume ? depth : 1))
}

export function imageShape(
  { width, height, depth }: Extent,
  format: string,
  samples: number = 1,
): Shape {
  const what = samples > 1 ? `${format}, ${samples} samples` : format
  return [`${width}×${height}${depth > 1 ? `×${depth}` : ''} ${what}`, `${what}, other sizes`]
}

/** `use` is a word such as `vertex`. */
export function bufferShape(bytes: number, use: string): Shape {
  return [`${formatBytes(bytes)} ${use} data`, `${use} data, other sizes`]
}
