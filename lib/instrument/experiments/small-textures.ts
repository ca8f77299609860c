// Puts textures of 2×2 texels in place of those that a fragment shader samples. A stand-in of the
// wrong kind would fail the draw, which reads as a saving, so each kind of sampler has its own.

import type { GlSurfaces } from '../../intercept/gl-surfaces.js'
import type { Undo } from '../../intercept/wraps.js'
import type { ProgramTwins } from './program-twins.js'
import { onUnit, TEXTURE_BINDINGS, type Sampler, type Uniform } from './uniforms.js'

const SIDE = 2
/** A texture this small is a table whose values steer the shader, and has no size to lose. */
const MAX_KEPT_TEXELS = 32 * 32
const CUBE_FACES = 6

export class SmallTextures {
  readonly #gl: WebGL2RenderingContext
  readonly #isWebGL2: boolean
  readonly #surfaces: GlSurfaces
  readonly #standIns = new Map<Sampler, WebGLTexture>()
  readonly #samplers = new WeakMap<ProgramTwins, Uniform[]>()

  constructor(gl: WebGL2RenderingContext, surfaces: GlSurfaces) {
    this.#gl = gl
    this.#isWebGL2 = 'readBuffer' in gl
    this.#surfaces = surfaces
  }

  /** Null if the program samples none that is worth replacing. */
  bind(program: ProgramTwins): Undo | null {
    const undos = this.#fragmentSamplers(program).flatMap(
      (uniform) => this.#replace(program.unitOf(uniform), uniform.sampler!) ?? [],
    )
    return undos.length > 0 ? () => undos.reverse().forEach((undo) => undo()) : null
  }

  /** What the vertex shader samples may move the geometry. */
  #fragmentSamplers(program: ProgramTwins): Uniform[] {
    if (!this.#samplers.has(program)) {
      const vertex = program.stages[0]?.source.replace(/\buniform\s[^;]*;/g, '') ?? ''
      const isInVertex = ({ name }: Uniform) =>
        new RegExp(`\\b${/^\w+/.exec(name)![0]}\\b`).test(vertex)
      const samplers = program.uniforms.filter((uniform) => uniform.sampler && !isInVertex(uniform))
      this.#samplers.set(program, samplers)
    }
    return this.#samplers.get(program)!
  }

  #replace(unit: number, sampler: Sampler): Undo | null {
    const gl = this.#gl
    const target = gl[sampler.target]
    return onUnit(gl, unit, () => {
      const texture = gl.getParameter(TEXTURE_BINDINGS[sampler.target])
      if (!texture) return null
      const { storage } = this.#surfaces.surfaceOf(texture)
      const isFlat = sampler.target === 'TEXTURE_2D'
      if (isFlat && storage && storage.width * storage.height <= MAX_KEPT_TEXELS) return null
      const settings = this.#isWebGL2 && gl.getParameter(gl.SAMPLER_BINDING)
      if (settings) gl.bindSampler(unit, null)
      if (!this.#standIns.has(sampler)) this.#standIns.set(sampler, this.#make(sampler))
      gl.bindTexture(target, this.#standIns.get(sampler)!)
      return () => {
        onUnit(gl, unit, () => gl.bindTexture(target, texture))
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
      this.#fillWithGrey(target)
      return texture
    }
    const format = { int: gl.RGBA8I, uint: gl.RGBA8UI, shadow: gl.DEPTH_COMPONENT16 }[texels]
    if (this.#hasLayers(target)) gl.texStorage3D(target, 1, format, SIDE, SIDE, 1)
    else gl.texStorage2D(target, 1, format, SIDE, SIDE)
    if (texels === 'shadow') {
      gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
      // Lit, as a shader may do less in the shade.
      gl.texParameteri(target, gl.TEXTURE_COMPARE_FUNC, gl.ALWAYS)
    }
    return texture
  }

  /** Opaque, so that an alpha test keeps it. */
  #fillWithGrey(target: number): void {
    const gl = this.#gl
    const grey = new Uint8Array(SIDE * SIDE * 4).map((_, byte) => (byte % 4 === 3 ? 255 : 128))
    const restore = this.#withPlainUnpacking()
    const { RGBA, UNSIGNED_BYTE } = gl
    const define = (face: number) =>
      gl.texImage2D(face, 0, RGBA, SIDE, SIDE, 0, RGBA, UNSIGNED_BYTE, grey)
    if (this.#hasLayers(target)) {
      gl.texImage3D(target, 0, RGBA, SIDE, SIDE, 1, 0, RGBA, UNSIGNED_BYTE, grey)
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
