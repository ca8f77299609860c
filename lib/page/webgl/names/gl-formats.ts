// The names of the formats that can be drawn to.

import type { GlConstants } from '../state/constants.js'
import type { Image } from '../state/texture-images.js'

const CORE_FORMAT =
  /^((R|RG|RGB|RGBA|SRGB)(\d\w*)?|DEPTH(_COMPONENT|\d+F?_STENCIL|_STENCIL$)\w*|STENCIL_INDEX8|ALPHA|LUMINANCE\w*)$/
const EXTENSION_FORMATS: Record<number, string> = {
  0x8814: 'RGBA32F',
  0x881a: 'RGBA16F',
  0x8c42: 'SRGB_ALPHA',
}
/** What the type adds to an unsized colour format, as in WebGL1. */
const SUFFIX_BY_TYPE: Record<number, string> = {
  0x1401: '8',
  0x1406: '32F',
  0x140b: '16F',
  0x8d61: '16F',
}

export function formatName(constants: GlConstants, { format, type }: Image): string {
  const name = EXTENSION_FORMATS[format] ?? constants.nameOf(format, CORE_FORMAT)
  return /^RGBA?$/.test(name) ? name + (SUFFIX_BY_TYPE[type!] ?? '') : name
}
