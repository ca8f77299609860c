// Copies of a page's program with another fragment shader. The page's own is never changed: a twin
// is bound in its place, and each is given the uniforms that it missed while the other was bound.

import type { Args } from '../hooks/calls.js'
import type { Stages } from '../webgl/state/programs.js'
import type { Method, Undo } from '../hooks/wraps.js'
import { counting, SKIP_UNIFORM, skippable, withoutDiscard } from './fragment-edits.js'
import { activeUniforms, type Uniform } from './uniforms.js'

export type TwinKind = 'skipping' | 'counting'

const MAX_LOG_CHARACTERS = 160

interface UniformCall {
  call: string
  values: Args
  serial: number
}

/** The page's program or a twin. */
class Member {
  /** That of the latest uniform call that it has had. */
  serial = 0
  readonly locations = new Map<string, WebGLUniformLocation | null>()

  constructor(readonly program: WebGLProgram) {}
}

/** Make it, and each twin, while the page's program is bound. */
export class ProgramTwins {
  readonly uniforms: Uniform[]
  readonly stages: Stages
  readonly #gl: WebGL2RenderingContext
  readonly #original: Member
  /** A string says why it could not be made. */
  readonly #twins = new Map<TwinKind, Member | string>()
  /** By uniform, oldest first, as the elements of an array may be set under several names. */
  readonly #calls = new Map<string, UniformCall>()
  /** By the name of each element of a sampler. */
  readonly #units = new Map<string, number>()
  #bound: Member
  #serial = 0
  #discards: boolean | undefined

  constructor(gl: WebGL2RenderingContext, program: WebGLProgram, stages: Stages) {
    this.#gl = gl
    this.#bound = this.#original = new Member(program)
    this.stages = stages
    this.uniforms = activeUniforms(gl, program)
  }

  /** Takes a uniform call of the page's. Returns whether a twin has had it in the program's place. */
  setUniform(call: string, name: string, [, ...given]: Args): boolean {
    if (call.startsWith('uniform1i')) this.#noteUnits(name, given)
    if (this.#twins.size === 0) return false
    const made = { call, values: copyOf(call, given), serial: ++this.#serial }
    this.#calls.delete(name)
    this.#calls.set(name, made)
    this.#bound.serial = made.serial
    if (this.#bound === this.#original) return false
    this.#replay(this.#bound, name, made)
    return true
  }

  /** The texture unit of a sampler. The page's program must be bound. */
  unitOf({ name }: Uniform): number {
    if (!this.#units.has(name)) this.#units.set(name, this.#read(name))
    return this.#units.get(name)!
  }

  /** Whether its fragment shader may discard. */
  discards(): boolean {
    if (this.#discards !== undefined) return this.#discards
    const probe = withoutDiscard(this.stages[1].source)
    if (!probe) return (this.#discards = false)
    const gl = this.#gl
    const shader = this.#compile(gl.FRAGMENT_SHADER, probe)
    this.#discards = !gl.getShaderParameter(shader, gl.COMPILE_STATUS)
    gl.deleteShader(shader)
    return this.#discards
  }

  /** Puts a twin in the program's place. A string says why it can't. */
  bind(kind: TwinKind): Undo | string {
    const gl = this.#gl
    // It would go for good as soon as another was bound.
    if (gl.getProgramParameter(this.#original.program, gl.DELETE_STATUS)) {
      return 'the page has deleted the program'
    }
    if (!this.#twins.has(kind)) this.#twins.set(kind, this.#make(kind))
    const twin = this.#twins.get(kind)!
    if (typeof twin === 'string') return twin
    this.#use(twin)
    return () => this.#use(this.#original)
  }

  /** Follows `uniformBlockBinding` on the page's program. */
  bindBlock(index: number, binding: number): void {
    for (const twin of this.#twins.values()) {
      if (typeof twin !== 'string') this.#bindBlock(twin, index, binding)
    }
  }

  dispose(): void {
    for (const twin of this.#twins.values()) {
      if (typeof twin !== 'string') this.#gl.deleteProgram(twin.program)
    }
  }

  #use(member: Member): void {
    this.#gl.useProgram(member.program)
    for (const [name, made] of this.#calls) {
      if (made.serial > member.serial) this.#replay(member, name, made)
    }
    member.serial = this.#serial
    this.#bound = member
  }

  #make(kind: TwinKind): Member | string {
    if (this.stages.length !== 2) return "the program's source is unknown"
    const [vertex, fragment] = this.stages.map(({ source }) => source)
    const program = this.#link(vertex, (kind === 'skipping' ? skippable : counting)(fragment))
    if (typeof program === 'string') return program
    const gl = this.#gl
    const original = this.#original.program
    const twin = new Member(program)
    gl.useProgram(program)
    for (const { name, setter } of this.uniforms) {
      if (!this.#locate(twin, name)) continue
      const value = this.#read(name)
      const list = typeof value === 'object' ? Array.from(value, Number) : [Number(value)]
      this.#replay(twin, name, {
        call: setter,
        values: setter.includes('Matrix') ? [false, list] : [list],
      })
    }
    gl.uniform1i(this.#locate(twin, SKIP_UNIFORM), 1)
    gl.useProgram(original)
    const blocks =
      'readBuffer' in gl ? gl.getProgramParameter(original, gl.ACTIVE_UNIFORM_BLOCKS) : 0
    for (let index = 0; index < blocks; index++) {
      const binding = gl.getActiveUniformBlockParameter(original, index, gl.UNIFORM_BLOCK_BINDING)
      this.#bindBlock(twin, index, binding)
    }
    twin.serial = this.#serial
    return twin
  }

  #link(vertex: string, fragment: string): WebGLProgram | string {
    const gl = this.#gl
    const original = this.#original.program
    const program = gl.createProgram()
    const shaders = [
      this.#compile(gl.VERTEX_SHADER, vertex),
      this.#compile(gl.FRAGMENT_SHADER, fragment),
    ]
    for (const shader of shaders) gl.attachShader(program, shader)
    for (let index = 0; index < gl.getProgramParameter(original, gl.ACTIVE_ATTRIBUTES); index++) {
      const { name } = gl.getActiveAttrib(original, index)!
      if (name.startsWith('gl_')) continue
      gl.bindAttribLocation(program, gl.getAttribLocation(original, name), name)
    }
    gl.linkProgram(program)
    const isLinked = gl.getProgramParameter(program, gl.LINK_STATUS)
    const log = isLinked ? '' : gl.getShaderInfoLog(shaders[1]) || gl.getProgramInfoLog(program)
    for (const shader of shaders) gl.deleteShader(shader)
    if (isLinked) return program
    gl.deleteProgram(program)
    return `the altered shader didn't compile (${String(log).split('\n')[0].slice(0, MAX_LOG_CHARACTERS)})`
  }

  #compile(type: number, source: string): WebGLShader {
    const shader = this.#gl.createShader(type)!
    this.#gl.shaderSource(shader, source)
    this.#gl.compileShader(shader)
    return shader
  }

  #bindBlock({ program }: Member, originalIndex: number, binding: number): void {
    const gl = this.#gl
    const name = gl.getActiveUniformBlockName(this.#original.program, originalIndex)
    const index = name ? gl.getUniformBlockIndex(program, name) : gl.INVALID_INDEX
    if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, binding)
  }

  #noteUnits(name: string, given: Args): void {
    const [, stem = name, first = 0] = /^(.*)\[(\d+)\]$/.exec(name) ?? []
    const [units] = typeof given[0] === 'object' ? copyOf('uniform1iv', given) : [given]
    Array.from(units, Number).forEach((unit, index) => {
      const element = `${stem}[${Number(first) + index}]`
      for (const key of index === 0 ? [name, element] : [element]) this.#units.set(key, unit)
    })
  }

  #read(name: string): ReturnType<Method> {
    return this.#gl.getUniform(this.#original.program, this.#locate(this.#original, name)!)
  }

  #replay(member: Member, name: string, { call, values }: Omit<UniformCall, 'serial'>): void {
    Reflect.get(this.#gl, call)(this.#locate(member, name), ...values)
  }

  #locate({ program, locations }: Member, name: string): WebGLUniformLocation | null {
    if (!locations.has(name)) locations.set(name, this.#gl.getUniformLocation(program, name))
    return locations.get(name)!
  }
}

/** The page may reuse its array. Only the part that is meant is kept, as it may be a whole heap. */
function copyOf(call: string, values: Args): Args {
  if (!call.endsWith('v')) return values
  const listAt = call.includes('Matrix') ? 1 : 0
  const [list, offset = 0, length = 0] = values.slice(listAt)
  const whole = typeof list.slice === 'function' ? list : [...list]
  return [...values.slice(0, listAt), whole.slice(offset, length ? offset + length : undefined)]
}
