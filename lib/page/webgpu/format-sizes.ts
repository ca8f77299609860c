// What a texel, or a block of a compressed format, takes in each of WebGPU's formats.

import { texel, type Block } from '../memory/image-sizes.js'

/** Those whose names don't spell it out. `depth24plus` is the driver's choice, and is commonly 4. */
const TEXEL_BYTES: Record<string, number> = {
  rgb9e5ufloat: 4,
  rgb10a2uint: 4,
  rgb10a2unorm: 4,
  rg11b10ufloat: 4,
  stencil8: 1,
  depth16unorm: 2,
  depth24plus: 4,
  'depth24plus-stencil8': 4,
  depth32float: 4,
  'depth32float-stencil8': 8,
}
const HALF_SIZE_BLOCKS = /^(bc[14]-|etc2-rgb8|eac-r11)/

export function gpuBlockOf(format: string): Block {
  if (Object.hasOwn(TEXEL_BYTES, format)) return texel(TEXEL_BYTES[format])
  const [, channels, bits] = /^(r|rg|rgba|bgra)(\d+)/.exec(format) ?? []
  if (channels) return texel((channels.length * Number(bits)) / 8)
  const [, width = 4, height = 4] = /^astc-(\d+)x(\d+)/.exec(format) ?? []
  return {
    bytes: HALF_SIZE_BLOCKS.test(format) ? 8 : 16,
    width: Number(width),
    height: Number(height),
  }
}
