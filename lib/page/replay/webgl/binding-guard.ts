// Makes sure that a replay would write only where the page did. A page can keep a method from before
// we wrapped it, and what it binds with that is missing from the log.

import { CONTEXT_LOST } from '../../../model/edits.js'
import { boundBuffer } from '../../webgl/state/bound.js'
import { CannotReplay } from '../frame.js'
import { type Call, callOn } from './calls.js'
import { bindVertexArray, vertexArrayOf } from './state-undos.js'
import type { GlWorkspace } from './workspace.js'

const BUFFER_PLACES = [0x8892, 0x88eb, 0x88ec, 0x8a11, 0x8f36, 0x8f37]

const TEXTURE_KINDS = ['2D', 'CUBE_MAP', '3D', '2D_ARRAY'] as const

export class BindingGuard {
  readonly #workspace: GlWorkspace
  /** The browser answers for all of them on the spot. */
  readonly #names: number[]
  #bound: unknown[] = []
  #array: object | null = null

  constructor(workspace: GlWorkspace) {
    const { gl } = (this.#workspace = workspace)
    this.#names = [
      gl.CURRENT_PROGRAM,
      gl.FRAMEBUFFER_BINDING,
      gl.ARRAY_BUFFER_BINDING,
      gl.ELEMENT_ARRAY_BUFFER_BINDING,
      gl.ACTIVE_TEXTURE,
      gl.TEXTURE_BINDING_2D,
    ]
    this.afterCall()
  }

  /** Engines keep `bindVertexArray`, to have one name for both versions of WebGL. Throws if anything else was missed. */
  missedCall(): Call | undefined {
    const { gl } = this.#workspace
    if (gl.isContextLost()) throw new CannotReplay(CONTEXT_LOST)
    const [before, arrayBefore] = [this.#bound, this.#array]
    this.afterCall()
    const isOtherArray = this.#array !== arrayBefore
    const isAsLogged = (name: number, at: number) =>
      this.#bound[at] === before[at] || (isOtherArray && name === gl.ELEMENT_ARRAY_BUFFER_BINDING)
    if (this.#names.every(isAsLogged))
      return isOtherArray ? bindVertexArray(this.#workspace, this.#array) : undefined
    throw new CannotReplay(
      "the page makes calls that can't be seen, through methods that it took before the profiler came",
    )
  }

  afterCall(): void {
    this.#array = vertexArrayOf(this.#workspace)
    this.#bound = this.#names.map((name) => this.#workspace.gl.getParameter(name))
  }

  /** At a frame's start and end. A query that is still open at its end would count the replays. */
  assertReplayable(isAtEnd: boolean): void {
    const { gl, isWebGL2 } = this.#workspace

    const program = gl.getParameter(gl.CURRENT_PROGRAM)
    // It would go for good as soon as another was bound.
    if (program && gl.getProgramParameter(program, gl.DELETE_STATUS)) {
      throw new CannotReplay('the page draws with a program that it has deleted')
    }
    if (!isWebGL2) return
    const queries = [
      gl.ANY_SAMPLES_PASSED,
      gl.ANY_SAMPLES_PASSED_CONSERVATIVE,
      gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
    ]
    if (
      gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) ||
      (isAtEnd && queries.some((kind) => gl.getQuery(kind, gl.CURRENT_QUERY)))
    ) {
      throw new CannotReplay('a query or transform feedback runs on from one frame into the next')
    }
  }

  /** The calls that unbind an object as its deletion would. */
  unbindingsOf({ target, name, args: [object] }: Call): Call[] {
    const { gl, context, drawTarget, readTarget } = this.#workspace
    if (!object) return []
    if (name.startsWith('deleteVertexArray')) {
      return vertexArrayOf(this.#workspace) === object
        ? [callOn(target!, name.replace('delete', 'bind'), null)]
        : []
    }
    if (name === 'deleteFramebuffer') {
      const places = [
        [drawTarget, gl.FRAMEBUFFER_BINDING],
        [readTarget, gl.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING],
      ]
      return places.flatMap(([place, binding]) =>
        gl.getParameter(binding) === object
          ? callOn(context.gl, 'bindFramebuffer', place, null)
          : [],
      )
    }
    if (name === 'deleteTexture') return this.#textureUnbindings(object)
    if (name !== 'deleteBuffer') return []
    return BUFFER_PLACES.slice(0, this.#workspace.isWebGL2 ? undefined : 1).flatMap((place) =>
      boundBuffer(gl, place) === object ? callOn(context.gl, 'bindBuffer', place, null) : [],
    )
  }

  #textureUnbindings(texture: WebGLTexture): Call[] {
    const { gl, context, isWebGL2 } = this.#workspace
    const active = gl.getParameter(gl.ACTIVE_TEXTURE)
    const length = context.unitCount()
    const calls = Array.from({ length }, (_, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit)
      return TEXTURE_KINDS.slice(0, isWebGL2 ? undefined : 2).flatMap((kind) =>
        gl.getParameter(gl[`TEXTURE_BINDING_${kind}`]) === texture
          ? [
              callOn(context.gl, 'activeTexture', gl.TEXTURE0 + unit),
              callOn(context.gl, 'bindTexture', gl[`TEXTURE_${kind}`], null),
              callOn(context.gl, 'activeTexture', active),
            ]
          : [],
      )
    })
    gl.activeTexture(active)
    return calls.flat()
  }
}
