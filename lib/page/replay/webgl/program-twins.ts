// Copies of a page's program with another shader. The page's own is never changed.

import { CannotReplay } from '../frame.js'
import { play, type Call } from './calls.js'
import { SKIP_UNIFORM, usesUniform, withoutDiscard } from './shader-edits.js'
import { activeUniforms, listOf, setUniform, type Uniform, setterOf } from './uniforms.js'
import type { GlWorkspace } from './workspace.js'

const MAX_LOG_CHARACTERS = 160
const MAX_MACROS = 30

export interface Stages {
  vertex: string
  fragment: string
}

/** Both are empty if the page had let go of its shaders before we came. */
export function stagesOf({ context }: GlWorkspace, program: WebGLProgram): Stages {
  const stages = context.programs.stagesOf(program)
  const [vertex = '', fragment = ''] = stages.length === 2 ? stages.map(({ source }) => source) : []
  return { vertex, fragment }
}

/** Of the browser's macros that a shader names, those that are defined, as for an extension that is on. */
export function definedMacros({ gl }: GlWorkspace, type: number, source: string): string[] {
  const [version = ''] = /^\s*#\s*version.*/.exec(source) ?? []
  return [...new Set(source.match(/\bGL_\w+/g))].slice(0, MAX_MACROS).filter((name) => {
    const shader = compile(gl, type, `${version}\n#ifdef ${name}\nvoid main() {}\n#endif`)
    const isDefined = gl.getShaderParameter(shader, gl.COMPILE_STATUS)
    gl.deleteShader(shader)
    return isDefined
  })
}

export class ProgramTwin {
  readonly program: WebGLProgram
  readonly #gl: WebGL2RenderingContext
  readonly #original: PageProgram
  readonly #locations = new Map<string | undefined, WebGLUniformLocation | null>()

  /** It starts with the uniforms that the page's has now. Call it inside the workspace's `use`. */
  constructor(workspace: GlWorkspace, original: PageProgram, vertex: string, fragment: string) {
    const gl = (this.#gl = workspace.gl)
    this.#original = original
    this.program = link(workspace, original.program, vertex, fragment)
    workspace.keep(gl.CURRENT_PROGRAM, (theirs) => gl.useProgram(theirs))
    gl.useProgram(this.program)
    // An edited shader may have given a uniform another type.
    const setters = new Map(
      activeUniforms(gl, this.program).map(({ name, setter }) => [name, setter]),
    )
    const shared = original.uniforms.filter(({ name, setter }) => setters.get(name) === setter)
    play(
      shared.map(({ name, location, setter }) => {
        const values = listOf(gl.getUniform(original.program, location))
        return setUniform(workspace.context.gl, this.program, this.#locate(name), setter, values)
      }),
    )
    gl.uniform1i(this.#locate(SKIP_UNIFORM), 1)
    if (workspace.isWebGL2) this.#bindBlocks()
  }

  /** The same call, for this program. */
  translate(call: Call): Call {
    const [, ...values] = call.args
    return { ...call, args: [this.#locate(this.#original.nameOf(call)), ...values] }
  }

  #bindBlocks(): void {
    const [gl, original] = [this.#gl, this.#original.program]
    for (let index = gl.getProgramParameter(original, gl.ACTIVE_UNIFORM_BLOCKS); index-- > 0;) {
      const own = gl.getUniformBlockIndex(
        this.program,
        gl.getActiveUniformBlockName(original, index)!,
      )
      const binding = gl.getActiveUniformBlockParameter(original, index, gl.UNIFORM_BLOCK_BINDING)
      if (own !== gl.INVALID_INDEX) gl.uniformBlockBinding(this.program, own, binding)
    }
  }

  #locate(name: string | undefined): WebGLUniformLocation | null {
    if (!this.#locations.has(name))
      this.#locations.set(name, name ? this.#gl.getUniformLocation(this.program, name) : null)
    return this.#locations.get(name)!
  }
}

/** What is known of a program of the page's. Use it inside the workspace's `use`. */
export class PageProgram {
  readonly uniforms: Uniform[]
  readonly vertex: string
  readonly fragment: string
  readonly #workspace: GlWorkspace
  readonly #names: Map<WebGLUniformLocation, string | undefined>
  #discards: boolean | undefined
  readonly #uses = new Map<string, boolean>()

  constructor(
    workspace: GlWorkspace,
    readonly program: WebGLProgram,
    knownNames: Map<WebGLUniformLocation, string>,
  ) {
    ;({ vertex: this.vertex, fragment: this.fragment } = stagesOf(workspace, program))
    if (!this.vertex) throw new CannotReplay("the program's source is unknown")
    this.#workspace = workspace
    this.#names = knownNames
    this.uniforms = activeUniforms(workspace.gl, program)
  }

  /** Of the uniform that a call sets. */
  nameOf(call: Call): string | undefined {
    const [location] = call.args
    if (location && !this.#names.has(location))
      this.#names.set(location, this.#probe(location, setterOf(call.name)))
    return this.#names.get(location)
  }

  uses(stage: keyof Stages, uniformName: string): boolean {
    const key = `${stage} ${uniformName}`
    if (!this.#uses.has(key)) this.#uses.set(key, usesUniform(this[stage], uniformName))
    return this.#uses.get(key)!
  }

  /** Whether its fragment shader may discard. */
  discards(): boolean {
    const { gl } = this.#workspace
    const probe = this.#discards === undefined && withoutDiscard(this.fragment)
    if (!probe) return this.#discards ?? false
    const shader = compile(gl, gl.FRAGMENT_SHADER, probe)
    this.#discards = !gl.getShaderParameter(shader, gl.COMPILE_STATUS)
    gl.deleteShader(shader)
    return this.#discards
  }

  /** GL can't be asked which uniform a location is, so it is changed, to see which one changes. */
  #probe(location: WebGLUniformLocation, setter: string): string | undefined {
    const workspace = this.#workspace
    const { gl, context } = workspace
    const { program } = this
    const read = (at: WebGLUniformLocation) => listOf(gl.getUniform(program, at))
    const old = read(location)
    const size = /\d(x\d)?/.exec(setter)![0]
    const holding = (values: number[], uniforms: Uniform[]) =>
      uniforms.filter(
        (each) => each.setter.includes(size) && String(read(each.location)) === String(values),
      )
    const alike = holding(old, this.uniforms)
    if (alike.length < 2) return alike[0]?.name
    workspace.keep(gl.CURRENT_PROGRAM, (theirs) => gl.useProgram(theirs))
    gl.useProgram(program)
    const other = [Number(!old[0]), ...old.slice(1)]
    play([setUniform(context.gl, program, location, setter, other)])
    const [found] = holding(other, alike)
    play([setUniform(context.gl, program, location, setter, old)])
    return found?.name
  }
}

function link(
  { gl, isWebGL2 }: GlWorkspace,
  original: WebGLProgram,
  vertex: string,
  fragment: string,
): WebGLProgram {
  const program = gl.createProgram()
  const shaders = [compile(gl, gl.VERTEX_SHADER, vertex), compile(gl, gl.FRAGMENT_SHADER, fragment)]
  for (const shader of shaders) gl.attachShader(program, shader)
  const listed = (count: number, read: (index: number) => WebGLActiveInfo | null) =>
    Array.from({ length: gl.getProgramParameter(original, count) }, (_, index) => read(index)!.name)
  for (const name of listed(gl.ACTIVE_ATTRIBUTES, (index) => gl.getActiveAttrib(original, index))) {
    if (!name.startsWith('gl_'))
      gl.bindAttribLocation(program, gl.getAttribLocation(original, name), name)
  }
  if (isWebGL2 && gl.getProgramParameter(original, gl.TRANSFORM_FEEDBACK_VARYINGS) > 0) {
    const fed = listed(gl.TRANSFORM_FEEDBACK_VARYINGS, (index) =>
      gl.getTransformFeedbackVarying(original, index),
    )
    gl.transformFeedbackVaryings(
      program,
      fed,
      gl.getProgramParameter(original, gl.TRANSFORM_FEEDBACK_BUFFER_MODE),
    )
  }
  gl.linkProgram(program)
  const isLinked = gl.getProgramParameter(program, gl.LINK_STATUS)
  const failed = isLinked
    ? undefined
    : shaders.find((shader) => !gl.getShaderParameter(shader, gl.COMPILE_STATUS))
  const log = isLinked ? '' : failed ? gl.getShaderInfoLog(failed) : gl.getProgramInfoLog(program)
  for (const shader of shaders) gl.deleteShader(shader)
  if (isLinked) return program
  gl.deleteProgram(program)
  throw new CannotReplay(
    `the altered shader didn't compile (${String(log).split('\n')[0].slice(0, MAX_LOG_CHARACTERS)})`,
  )
}

function compile(gl: WebGL2RenderingContext, type: number, source: string): WebGLShader {
  const shader = gl.createShader(type)!
  gl.shaderSource(shader, source)
  gl.compileShader(shader)
  return shader
}
