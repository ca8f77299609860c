// The text that each program was linked from. It is kept then, as an app may detach its shaders.

import type { Shader } from '../../../model/scope-info.js'
import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'

/** The same array until the program is linked again. Empty if its shaders were gone before we came. */
export type Stages = Shader['stages']

export class GlPrograms {
  readonly #gl: GL
  readonly #stages = new WeakMap<WebGLProgram, Stages>()

  constructor(gl: GL) {
    this.#gl = ownCalls(gl)
  }

  stagesOf(program: WebGLProgram): Stages {
    return this.#stages.get(program) ?? this.read(program)
  }

  read(program: WebGLProgram): Stages {
    const gl = this.#gl
    const shaders = gl.getAttachedShaders(program) ?? []
    const sources = shaders.map((shader) => gl.getShaderSource(shader) ?? '')
    // Asking for a shader's type would wait for the GPU process.
    const isVertex = (source: string) => Number(/\bgl_(Position|PointSize)\b/.test(source))
    const stages = sources
      .sort((a, b) => isVertex(b) - isVertex(a))
      .map((source, index) => ({ stage: index === 0 ? 'vertex' : 'fragment', source }))
    this.#stages.set(program, stages)
    return stages
  }
}
