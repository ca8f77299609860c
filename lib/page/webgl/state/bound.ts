// What is bound to a target. The browser answers for these on the spot.

import type { GL } from '../../../core/timers/gl-context.js'

const TEXTURE_2D = 0x0de1
const TEXTURE_BINDING_2D = 0x8069
const TEXTURE_BINDING_CUBE_MAP = 0x8514
const CUBE_MAP_AND_FACES = [0x8513, 0x8515, 0x8516, 0x8517, 0x8518, 0x8519, 0x851a]
/** By target, the parameter that gives what is bound to it. */
const BINDINGS_3D = new Map([
  [0x806f, 0x806a], // TEXTURE_3D
  [0x8c1a, 0x8c1d], // TEXTURE_2D_ARRAY
])
const BUFFER_BINDINGS = new Map([
  [0x8892, 0x8894], // ARRAY_BUFFER
  [0x8893, 0x8895], // ELEMENT_ARRAY_BUFFER
  [0x88eb, 0x88ed], // PIXEL_PACK_BUFFER
  [0x88ec, 0x88ef], // PIXEL_UNPACK_BUFFER
  [0x8a11, 0x8a28], // UNIFORM_BUFFER
  [0x8c8e, 0x8c8f], // TRANSFORM_FEEDBACK_BUFFER
  [0x8f36, 0x8f36], // COPY_READ_BUFFER
  [0x8f37, 0x8f37], // COPY_WRITE_BUFFER
])

/** Null too for a target that the call can't take, so that we add no error to the page's. */
export function boundTexture(gl: GL, target: number, is3D: boolean): WebGLTexture | null {
  const binding = is3D ? BINDINGS_3D.get(target) : binding2D(target)
  return binding ? gl.getParameter(binding) : null
}

export function boundBuffer(gl: GL, target: number): WebGLBuffer | null {
  const binding = BUFFER_BINDINGS.get(target)
  return binding ? gl.getParameter(binding) : null
}

function binding2D(target: number): number | undefined {
  if (target === TEXTURE_2D) return TEXTURE_BINDING_2D
  return CUBE_MAP_AND_FACES.includes(target) ? TEXTURE_BINDING_CUBE_MAP : undefined
}
