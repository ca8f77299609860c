// Puts textures of 2×2 texels in place of those that a fragment shader samples. A stand-in of the
// wrong kind would fail the draw, which reads as a saving, so each kind of sampler has its own.

import type { GlSurfaces } from '../webgl/state/surfaces.js'
import type { Undo } from '../hooks/wraps.js'
import { usesUniform } from './fragment-edits.js'
import type { ProgramTwins } from './program-twins.js'
import { onTree, TEXTURE_BINDINGS, type Sampler, type Uniform } from './uniforms.js'

const SIDE = 2
/** A texture this small is a table whose values steer the shader, and has no size to lose. */
const MAX_KEPT_TEXELS = 32 * 32
const CUBE_FACES = 6

export class SmallTextures {
  readonly #gl: WebGL2RenderingContext
  readonly #isWebGL2: boolean
  readonly #surfaces: GlSurfaces
  readonly #standIns = new Map<Sampler, WebGLTexture>()
  readonly #isEmpty: boolean
  readonly #samplers = new WeakMap<ProgramTwins, { uniform: Uniform; isShared: boolean }[]>()

  /** The stand-ins are white and lit, or if `isEmpty`, transparent black and in the shade. */
  constructor(gl: WebGL2RenderingContext, surfaces: GlSurfaces, isEmpty: boolean) {
    this.#isEmpty = isEmpty
    this.#gl = gl
    this.#isWebGL2 = 'readBuffer' in gl
    this.#surfaces = surfaces
  }

  /** Empty if the program samples none that is worth replacing. A string says why it can't be done. */
  bind(program: ProgramTwins): Undo[] | string {
    const large = this.#fragmentSamplers(program).filter(({ uniform }) =>
      this.#isLarge(program.unitOf(uniform), uniform.sampler!),
    )
    // Other values could move the geometry.
    if (large.some(({ isShared }) => isShared)) return 'its vertex shader samples the same texture'
    return large.map(({ uniform }) => this.#replace(program.unitOf(uniform), uniform.sampler!))
  }

  #fragmentSamplers(program: ProgramTwins): { uniform: Uniform; isShared: boolean }[] {
    if (!this.#samplers.has(program)) {
      const [vertex = '', fragment] = program.stages.map(({ source }) => source)
      const samplers = program.uniforms
        .filter(({ sampler }) => sampler)
        .map((uniform) => ({ uniform, isShared: usesUniform(vertex, uniform.name) }))
        .filter(({ uniform, isShared }) => !isShared || usesUniform(fragment, uniform.name))
      this.#samplers.set(program, samplers)
    }
    return this.#samplers.get(program)!
  }

  #isLarge(unit: number, { target }: Sampler): boolean {
    const texture = onTree(this.#gl, unit, () => this.#gl.getParameter(TEXTURE_BINDINGS[target]))
    if (!texture) return false
    const { storage } = this.#surfaces.surfaceOf(texture)
    return target !== 'TEXTURE_2D' || !storage || storage.width * storage.height > MAX_KEPT_TEXELS
  }

  #replace(unit: number, sampler: Sampler): Undo {
    const gl = this.#gl
    const target = gl[sampler.target]
    return onTree(gl, unit, () => {
      const texture = gl.getParameter(TEXTURE_BINDINGS[sampler.target])
      const settings = this.#isWebGL2 && gl.getParameter(gl.SAMPLER_BINDING)
      if (settings) gl.bindSampler(unit, null)
      if (!this.#standIns.has(sampler)) this.#standIns.set(sampler, this.#make(sampler))
      gl.bindTexture(target, this.#standIns.get(sampler)!)
      return () => {
        onTree(gl, unit, () => gl.bindTexture(target, texture))
        if (settings) gl.bindSampler(unit, settings)
      }
    })
  }

  #make({ target: targetName, texels }: Sampler): WebGLTexture {
    const gl = this.#gl
    const target = gl[targetName]
    const texture = gl.createTexture()
    gl.bindTexture(target, texture)
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
    if (texels === 'float') {
      this.#fill(target)
      return texture
    }
    const format = { int: gl.RGBA8I, uint: gl.RGBA8UI, shadow: gl.DEPTH_COMPONENT16 }[texels]
    if (this.#hasLayers(target)) gl.texStorage3D(target, 1, format, SIDE, SIDE, 1)
    else gl.texStorage2D(target, 1, format, SIDE, SIDE)
    if (texels === 'shadow') {
      gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
      gl.texParameteri(target, gl.TEXTURE_COMPARE_FUNC, this.#isEmpty ? gl.NEVER : gl.ALWAYS)
    }
    return texture
  }

  #fill(target: number): void {
    const gl = this.#gl
    const texels = new Uint8Array(SIDE * SIDE * 4).fill(this.#isEmpty ? 0 : 255)
    const restore = this.#withPlainUnpacking()
    const { RGBA, UNSIGNED_BYTE } = gl
    const define = (face: number) =>
      gl.texImage2D(face, 0, RGBA, SIDE, SIDE, 0, RGBA, UNSIGNED_BYTE, texels)
    if (this.#hasLayers(target)) {
      gl.texImage3D(target, 0, RGBA, SIDE, SIDE, 1, 0, RGBA, UNSIGNED_BYTE, texels)
    } else if (target === gl.TEXTURE_CUBE_MAP) {
      for (let face = 0; face < CUBE_FACES; face++) define(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face)
    } else {
      define(target)
    }
    restore()
  }

  #withPlainUnpacking(): Undo {
    const gl = this.#gl
    const names: number[] = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL]
    if (this.#isWebGL2) {
      names.push(gl.UNPACK_ROW_LENGTH, gl.UNPACK_IMAGE_HEIGHT)
      names.push(gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_IMAGES)
    }
    const values = names.map((name) => gl.getParameter(name))
    const buffer = this.#isWebGL2 && gl.getParameter(gl.PIXEL_UNPACK_BUFFER_BINDING)
    for (const name of names) gl.pixelStorei(name, 0)
    if (buffer) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null)
    return () => {
      names.forEach((name, index) => gl.pixelStorei(name, values[index]))
      if (buffer) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer)
    }
  }

  #hasLayers(target: number): boolean {
    return target === this.#gl.TEXTURE_3D || target === this.#gl.TEXTURE_2D_ARRAY
  }
}
