// What each draw of a frame uses: for finding what the frame reads, and for editing the draw later.

import type { Args } from '../../hooks/calls.js'
import { type Call, UNIFORM_CALL } from './calls.js'
import { vertexArrayOf } from './state-undos.js'
import { type Uniform, activeUniforms, onUnit, TEXTURE_BINDINGS } from './uniforms.js'
import type { GlWorkspace } from './workspace.js'

/** One that a sampler of the program reads. */
export interface BoundTexture {
  uniform: Uniform
  unit: number
  texture: WebGLTexture | null
  /** The sampler object on that unit. */
  settings: WebGLSampler | null
}

/** Draws in a row share one while only uniforms change between them. */
export interface DrawState {
  program: WebGLProgram | null
  textures: BoundTexture[]
  activeTexture: number
  viewport: number[]
  scissorBox: number[]
  isScissored: boolean
  isDiscarded: boolean
  isBlending: boolean
  /** What `cullFace` was last given, if culling is off. Null if it is on. */
  idleCullMode: number | null
  testsDepth: boolean
  testsStencil: boolean
  writesDepth: boolean
  depthTest: number
  colourMask: boolean[]
}

/** Asking for these waits for the GPU process, so each is kept until a call that sets it. */
const SLOW_PARAMETERS: Record<string, number> = {
  scissor: 0x0c10,
  cullFace: 0x0b45,
  depthMask: 0x0b72,
  depthFunc: 0x0b74,
  colorMask: 0x0c23,
  colorMaskiOES: 0x0c23,
}
const VERTEX_CALL = /^(bindVertexArray|bindBuffer|vertexAttribI?Pointer|enableVertexAttribArray)/

export class DrawStates {
  readonly #workspace: GlWorkspace
  readonly #used: Set<object | null>
  readonly #slow = new Map<number, Args[number]>()
  readonly #samplers = new Map<WebGLProgram, Uniform[]>()
  readonly #units = new Map<WebGLProgram, number[]>()
  /** By location: what an integer uniform was last set to, which most calls repeat. */
  readonly #integers = new Map<object, string>()
  #state: DrawState | undefined
  #areBuffersNoted = false
  #areBlocksNoted = false

  /** Adds to `used` whatever a draw takes from. */
  constructor(workspace: GlWorkspace, used: Set<object | null>) {
    this.#workspace = workspace
    this.#used = used
  }

  /** For each call that is no draw. */
  beforeCall({ name, args, program }: Call): void {
    if (name.startsWith('uniform1i')) {
      const value = String(args.slice(1))
      if (this.#integers.get(args[0]) === value) return
      this.#integers.set(args[0], value)
      this.#units.delete(program!)
    } else if (UNIFORM_CALL.test(name)) return
    if (VERTEX_CALL.test(name)) {
      this.#areBuffersNoted = false
      // It may be drawn with later, and only that would be missed.
      if (/Base|Range/.test(name)) this.#used.add(args[2])
      return
    }
    this.#slow.delete(SLOW_PARAMETERS[name])
    this.#state = undefined
  }

  /** For a clear or a blit too, which use only some of it. */
  current(): DrawState {
    return (this.#state ??= this.#read())
  }

  beforeDraw(): DrawState {
    const state = this.current()
    this.#used.add(state.program)
    for (const { texture, settings } of state.textures) this.#used.add(texture).add(settings)
    if (!this.#areBuffersNoted) this.#noteBuffers()
    return state
  }

  #noteBuffers(): void {
    const { gl, isWebGL2 } = this.#workspace
    const used = this.#used
    this.#areBuffersNoted = true
    used.add(vertexArrayOf(this.#workspace))
    if (!isWebGL2) return
    used.add(gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING))
    for (let index = gl.getParameter(gl.MAX_VERTEX_ATTRIBS); index-- > 0;) {
      used.add(gl.getVertexAttrib(index, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING))
    }
    if (this.#areBlocksNoted) return
    this.#areBlocksNoted = true
    for (let index = gl.getParameter(gl.MAX_UNIFORM_BUFFER_BINDINGS); index-- > 0;) {
      used.add(gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, index))
    }
  }

  #read(): DrawState {
    const { gl, isWebGL2 } = this.#workspace
    const slow = (name: number) => {
      if (!this.#slow.has(name)) this.#slow.set(name, gl.getParameter(name))
      return this.#slow.get(name)
    }
    const program = gl.getParameter(gl.CURRENT_PROGRAM)
    return {
      program,
      textures: program ? this.#texturesOf(program) : [],
      activeTexture: gl.getParameter(gl.ACTIVE_TEXTURE),
      viewport: [...gl.getParameter(gl.VIEWPORT)],
      scissorBox: [...slow(gl.SCISSOR_BOX)],
      isScissored: gl.isEnabled(gl.SCISSOR_TEST),
      isDiscarded: isWebGL2 && gl.isEnabled(gl.RASTERIZER_DISCARD),
      isBlending: gl.isEnabled(gl.BLEND),
      idleCullMode: gl.isEnabled(gl.CULL_FACE) ? null : slow(gl.CULL_FACE_MODE),
      testsDepth: gl.isEnabled(gl.DEPTH_TEST),
      testsStencil: gl.isEnabled(gl.STENCIL_TEST),
      writesDepth: slow(gl.DEPTH_WRITEMASK),
      depthTest: slow(gl.DEPTH_FUNC),
      colourMask: slow(gl.COLOR_WRITEMASK),
    }
  }

  #texturesOf(program: WebGLProgram): BoundTexture[] {
    const { gl, isWebGL2 } = this.#workspace
    if (!this.#samplers.has(program)) this.#samplers.set(program, activeUniforms(gl, program, true))
    const samplers = this.#samplers.get(program)!
    if (!this.#units.has(program)) {
      this.#units.set(
        program,
        samplers.map(({ location }) => gl.getUniform(program, location)),
      )
    }
    return this.#units.get(program)!.map((unit, index) =>
      onUnit(gl, unit, () => ({
        uniform: samplers[index],
        unit,
        texture: gl.getParameter(TEXTURE_BINDINGS[samplers[index].sampler!.target]),
        settings: isWebGL2 ? gl.getParameter(gl.SAMPLER_BINDING) : null,
      })),
    )
  }
}
