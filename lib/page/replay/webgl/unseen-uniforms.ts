// An engine may keep the uniform methods in a table from before we wrapped them. So until a frame is
// seen to set a uniform, each draw's are read from GL, and those that have changed become calls.

import { type Call, callOn } from './calls.js'
import { type Uniform, activeUniforms, listOf, setUniform } from './uniforms.js'
import type { GlWorkspace } from './workspace.js'

/** Each waits for the GPU process. A frame that needs more fails its check, if it does set any. */
const MAX_READINGS = 5000

export class UnseenUniforms {
  readonly #workspace: GlWorkspace
  readonly #programs = new Map<WebGLProgram, { uniform: Uniform; value: string }[]>()
  #readings = 0
  #areCallsSeen = false

  constructor(workspace: GlWorkspace) {
    this.#workspace = workspace
  }

  noteSeenCall(): void {
    this.#areCallsSeen = true
  }

  /** The program is the one in use. */
  beforeDraw(program: WebGLProgram | null): Call[] {
    return program && !this.#areCallsSeen && this.#readings < MAX_READINGS
      ? this.#changes(program)
      : []
  }

  /** A replay must leave each program as the page did, which may be after its last draw. */
  afterFrame(): Call[] {
    const { gl, context } = this.#workspace
    const use = (program: WebGLProgram | null) => callOn(context.gl, 'useProgram', program)
    const calls = [...this.#programs.keys()].flatMap((program) => {
      const changes = this.#changes(program)
      return changes.length > 0 ? [use(program), ...changes] : []
    })
    return calls.length > 0 ? [...calls, use(gl.getParameter(gl.CURRENT_PROGRAM))] : []
  }

  #changes(program: WebGLProgram): Call[] {
    const { gl, context } = this.#workspace
    if (!this.#programs.has(program))
      this.#programs.set(
        program,
        activeUniforms(gl, program).map((uniform) => ({ uniform, value: '' })),
      )
    return this.#programs.get(program)!.flatMap((known) => {
      const { location, setter } = known.uniform
      const values = listOf(gl.getUniform(program, location))
      this.#readings++
      if (String(values) === known.value) return []
      known.value = String(values)
      return setUniform(context.gl, program, location, setter, values)
    })
  }
}
