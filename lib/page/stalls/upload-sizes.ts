// How much an upload call sends, and from what.

import type { Args } from '../hooks/calls.js'
import { imageSize } from '../hooks/image-size.js'
import { fileOf } from '../../model/addresses.js'
import type { Cause } from '../../model/stalls.js'

export interface Upload extends Pick<Cause, 'source' | 'width' | 'height'> {
  bytes: number
  /** The array or image itself, by which an engine may know it. */
  data: unknown
  /** The name of the image's or video's file. */
  file?: string
}

const CHANNELS_BY_FORMAT: Record<number, number> = {
  0x1907: 3, // RGB
  0x1908: 4, // RGBA
  0x190a: 2, // LUMINANCE_ALPHA
  0x8227: 2, // RG
  0x8228: 2, // RG_INTEGER
  0x8c40: 3, // SRGB_EXT
  0x8c42: 4, // SRGB_ALPHA_EXT
  0x8d98: 3, // RGB_INTEGER
  0x8d99: 4, // RGBA_INTEGER
}
const CHANNEL_BYTES_BY_TYPE: Record<number, number> = {
  0x1400: 1, // BYTE
  0x1401: 1, // UNSIGNED_BYTE
  0x1402: 2, // SHORT
  0x1403: 2, // UNSIGNED_SHORT
  0x1404: 4, // INT
  0x1405: 4, // UNSIGNED_INT
  0x1406: 4, // FLOAT
  0x140b: 2, // HALF_FLOAT
  0x8d61: 2, // HALF_FLOAT_OES
}
/** The 4444, 5551 and 565 types. Other packed ones take four bytes. */
const SHORT_PACKED_TYPES = [0x8033, 0x8034, 0x8363]

/** Where a call that is given a size has its width and its pixels. The format and type come just before those. */
const TEXTURE_CALLS: Record<string, { widthAt: number; pixelsAt: number }> = {
  texImage2D: { widthAt: 3, pixelsAt: 8 },
  texImage3D: { widthAt: 3, pixelsAt: 9 },
  texSubImage2D: { widthAt: 4, pixelsAt: 8 },
  texSubImage3D: { widthAt: 5, pixelsAt: 10 },
  compressedTexImage2D: { widthAt: 3, pixelsAt: 6 },
  compressedTexImage3D: { widthAt: 3, pixelsAt: 7 },
  compressedTexSubImage2D: { widthAt: 4, pixelsAt: 7 },
  compressedTexSubImage3D: { widthAt: 5, pixelsAt: 9 },
}

export function textureUpload(call: string, args: Args): Upload {
  const { widthAt, pixelsAt } = TEXTURE_CALLS[call]
  const isSized = args.length > pixelsAt
  const at = isSized ? pixelsAt : args.length - 1
  const upload = describeSource(args[at])
  if (isSized) Object.assign(upload, { width: args[widthAt], height: args[widthAt + 1] })
  if (call.startsWith('compressed')) upload.bytes = viewBytes(args[at], args[at + 1], args[at + 2])
  else if (args[at] && typeof args[at] === 'object') {
    const layers = call.endsWith('3D') ? args[widthAt + 2] : 1
    const pixels = upload.width! * upload.height! * layers
    upload.bytes = pixels * pixelBytes(args[at - 2], args[at - 1]) || 0
  }
  return upload
}

/** For WebGPU's `writeBuffer` too. */
export function bufferUpload(call: string, args: Args): Upload {
  const data = args[call === 'bufferData' ? 1 : 2]
  const isEmpty = call === 'writeBuffer' && args[4] === 0
  return { bytes: isEmpty ? 0 : viewBytes(data, args[3], args[4]), data }
}

/** `offset` and `length` count elements. A length of 0 is all the rest. */
export function viewBytes(data: unknown, offset: number = 0, length: number = 0): number {
  const { byteLength = 0, BYTES_PER_ELEMENT: elementBytes = 1 } = (data ?? 0) as Uint8Array
  return Math.max(length ? length * elementBytes : byteLength - offset * elementBytes, 0) || 0
}

export function pixelBytes(format: number, type: number): number {
  const packedBytes = SHORT_PACKED_TYPES.includes(type) ? 2 : 4
  return CHANNEL_BYTES_BY_TYPE[type] * (CHANNELS_BY_FORMAT[format] ?? 1) || packedBytes
}

/** Distinguishes kinds by their properties, which holds for another frame's objects too. Leaves `bytes` 0. */
export function describeSource(pixels: unknown): Upload {
  if (!pixels || typeof pixels !== 'object' || ArrayBuffer.isView(pixels)) {
    return { source: 'data', bytes: 0, data: pixels }
  }
  const file = fileOf((pixels as Partial<HTMLImageElement>).currentSrc)
  return { source: kindOf(pixels), ...imageSize(pixels), bytes: 0, file, data: pixels }
}

function kindOf(pixels: object): Upload['source'] {
  if ('naturalWidth' in pixels) return 'image'
  if ('videoWidth' in pixels || 'displayWidth' in pixels) return 'video'
  if ('getContext' in pixels) return 'canvas'
  return 'data' in pixels ? 'data' : 'bitmap'
}
