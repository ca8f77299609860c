// Textures of 2×2 texels, to stand in for those that a fragment shader samples. One of the wrong kind
// would fail the draw, which reads as a saving, so each kind of sampler has its own.

import type { Sampler } from './uniforms.js'
import type { GlWorkspace } from './workspace.js'

const SIDE = 2
const CUBE_FACES = 6

/** Call it inside the workspace's `use`. It is white and lit, or if `isEmpty`, transparent black and in the shade. */
export function makeSmallTexture(
  workspace: GlWorkspace,
  sampler: Sampler,
  isEmpty: boolean,
): WebGLTexture {
  const { gl } = workspace
  const target = gl[sampler.target]
  const hasLayers = target === gl.TEXTURE_3D || target === gl.TEXTURE_2D_ARRAY
  const texture = workspace.makeTexture(target)
  if (sampler.texels === 'float') {
    workspace.unpackPlainly()
    const rest = [
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      new Uint8Array(SIDE * SIDE * 4).fill(isEmpty ? 0 : 255),
    ] as const
    const define = (face: number) => gl.texImage2D(face, 0, gl.RGBA, SIDE, SIDE, ...rest)
    if (hasLayers) gl.texImage3D(target, 0, gl.RGBA, SIDE, SIDE, 1, ...rest)
    else if (target === gl.TEXTURE_2D) define(target)
    else for (let face = 0; face < CUBE_FACES; face++) define(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face)
    return texture
  }
  const format = { int: gl.RGBA8I, uint: gl.RGBA8UI, shadow: gl.DEPTH_COMPONENT16 }[sampler.texels]
  if (hasLayers) gl.texStorage3D(target, 1, format, SIDE, SIDE, 1)
  else gl.texStorage2D(target, 1, format, SIDE, SIDE)
  if (sampler.texels === 'shadow') {
    gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
    gl.texParameteri(target, gl.TEXTURE_COMPARE_FUNC, isEmpty ? gl.NEVER : gl.ALWAYS)
  }
  return texture
}
