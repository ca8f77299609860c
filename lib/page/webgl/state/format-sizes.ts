// What a texel, or a block of a compressed format, takes in each of WebGL's internal formats.

import { pixelBytes } from '../../stalls/upload-sizes.js'
import { texel, type Block } from '../../memory/image-sizes.js'

/** Depth takes the size of the type that it is uploaded from: 4 bytes for 24 bits, 8 for 32 with stencil. */
// prettier-ignore
const SIZED_FORMATS: [bytes: number, formats: number[]][] = [
  // R8, R8_SNORM, R8I, R8UI, STENCIL_INDEX8
  [1, [0x8229, 0x8f94, 0x8231, 0x8232, 0x8d48]],
  // RG8, RG8_SNORM, RG8I, RG8UI, R16, R16_SNORM, R16F, R16I, R16UI, RGB565, RGBA4, RGB5_A1, DEPTH_COMPONENT16
  [2, [0x822b, 0x8f95, 0x8237, 0x8238, 0x822a, 0x8f98, 0x822d, 0x8233, 0x8234, 0x8d62, 0x8056, 0x8057, 0x81a5]],
  // RGB8, SRGB8, RGB8_SNORM, RGB8I, RGB8UI
  [3, [0x8051, 0x8c41, 0x8f96, 0x8d8f, 0x8d7d]],
  // RGBA8, SRGB8_ALPHA8, RGBA8_SNORM, RGBA8I, RGBA8UI, RG16, RG16_SNORM, RG16F, RG16I, RG16UI, R32F, R32I, R32UI
  [4, [0x8058, 0x8c43, 0x8f97, 0x8d8e, 0x8d7c, 0x822c, 0x8f99, 0x822f, 0x8239, 0x823a, 0x822e, 0x8235, 0x8236]],
  // RGB10_A2, RGB10_A2UI, R11F_G11F_B10F, RGB9_E5, DEPTH_COMPONENT24 and 32F, DEPTH24_STENCIL8, DEPTH_STENCIL
  [4, [0x8059, 0x906f, 0x8c3a, 0x8c3d, 0x81a6, 0x8cac, 0x88f0, 0x84f9]],
  // RGB16, RGB16_SNORM, RGB16F, RGB16I, RGB16UI
  [6, [0x8054, 0x8f9a, 0x881b, 0x8d89, 0x8d77]],
  // RGBA16, RGBA16_SNORM, RGBA16F, RGBA16I, RGBA16UI, RG32F, RG32I, RG32UI, DEPTH32F_STENCIL8
  [8, [0x805b, 0x8f9b, 0x881a, 0x8d88, 0x8d76, 0x8230, 0x823b, 0x823c, 0x8cad]],
  // RGB32F, RGB32I, RGB32UI
  [12, [0x8815, 0x8d83, 0x8d71]],
  // RGBA32F, RGBA32I, RGBA32UI
  [16, [0x8814, 0x8d82, 0x8d70]],
]

/** Runs of consecutive numbers, with the bytes of a 4×4 block in each. */
const BLOCK_FORMATS: [first: number, family: string, bytes: number[]][] = [
  [0x83f0, 'S3TC', [8, 8, 16, 16]],
  [0x8c4c, 'S3TC', [8, 8, 16, 16]],
  [0x8dbb, 'RGTC', [8, 8, 16, 16]],
  [0x8e8c, 'BPTC', [16, 16, 16, 16]],
  [0x8d64, 'ETC1', [8]],
  [0x9270, 'ETC2', [8, 8, 16, 16, 8, 8, 8, 8, 16, 16]],
]
const FIRST_PVRTC = 0x8c00
const FIRST_ASTCS = [0x93b0, 0x93d0]
const ASTC_WIDTHS = [4, 5, 5, 6, 6, 8, 8, 8, 10, 10, 10, 10, 12, 12]
const ASTC_HEIGHTS = [4, 4, 5, 5, 6, 5, 6, 8, 5, 6, 8, 10, 10, 12]
const UNSIGNED_BYTE = 0x1401

/** `type` counts only with an unsized format. A compressed format comes with its family's name. */
export function blockOf(format: number, type: number = UNSIGNED_BYTE): Block & { family?: string } {
  const sized = SIZED_FORMATS.find(([, formats]) => formats.includes(format))
  if (sized) return texel(sized[0])
  for (const [first, family, sizes] of BLOCK_FORMATS) {
    const bytes = sizes[format - first]
    if (bytes) return { bytes, width: 4, height: 4, family }
  }
  for (const first of FIRST_ASTCS) {
    const [width, height] = [ASTC_WIDTHS[format - first], ASTC_HEIGHTS[format - first]]
    if (width) return { bytes: 16, width, height, family: `ASTC ${width}×${height}` }
  }
  const pvrtcWidth = [4, 8, 4, 8][format - FIRST_PVRTC]
  if (pvrtcWidth) return { bytes: 8, width: pvrtcWidth, height: 4, fewest: 2, family: 'PVRTC' }
  return texel(pixelBytes(format, type))
}
