// The state that a frame began with, as the calls that bring it back.

import type { Args } from '../../hooks/calls.js'
import { type Call, callOn, UNIFORM_CALL } from './calls.js'
import { bindVertexArray, ELEMENT_BUFFER, STATE_ROWS, type Undoing } from './state-undos.js'
import { listOf, setUniform, setterOf, activeUniforms } from './uniforms.js'
import type { GlWorkspace } from './workspace.js'

export class StartState {
  /** In the order in which the frame first set each. */
  readonly #ofContext: Call[][] = []
  readonly #ofObjects: Call[][] = []
  /** By owner: the keys of what has been set, and for a program, the locations. */
  readonly #touched = new Map<object | null, Set<unknown>>()
  readonly #workspace: GlWorkspace
  readonly #used: Set<object | null>

  /** `used` are the objects that the frame has drawn with or read so far. */
  constructor(workspace: GlWorkspace, used: Set<object | null>) {
    this.#workspace = workspace
    this.#used = used
  }

  /** Notes what the undos themselves, and the edits, change. The active unit is put back last. */
  beforeFrame(): void {
    const { gl, context, isWebGL2 } = this.#workspace
    const touch = (name: string, ...args: Args) =>
      this.beforeCall(callOn(context.gl, name, ...args))

    for (const name of ['activeTexture', 'useProgram', 'bindFramebuffer', 'scissor', 'depthMask'])
      touch(name)
    this.beforeCall(bindVertexArray(this.#workspace, null))
    for (const name of ['colorMask', 'stencilMask', 'clearColor', 'clearDepth', 'clearStencil'])
      touch(name)
    const ofWebGL2 = (...names: number[]) => (isWebGL2 ? names : [])
    for (const name of [gl.SCISSOR_TEST, gl.BLEND, ...ofWebGL2(gl.RASTERIZER_DISCARD)])
      touch('enable', name)
    for (const name of [
      gl.ARRAY_BUFFER,
      ...ofWebGL2(gl.UNIFORM_BUFFER, gl.TRANSFORM_FEEDBACK_BUFFER),
    ])
      touch('bindBuffer', name)
  }

  /** Those of objects come first, as they change the context's bindings. */
  calls(): Call[] {
    return [this.#ofObjects, this.#ofContext].flatMap((undos) => [...undos].reverse().flat())
  }

  beforeCall(call: Call): void {
    const { name, args, target } = call
    const workspace = this.#workspace
    const { gl, context } = workspace
    if (UNIFORM_CALL.test(name)) return this.#beforeUniform(call)
    const isElements = name === 'bindBuffer' && args[0] === gl.ELEMENT_ARRAY_BUFFER
    const row = isElements ? ELEMENT_BUFFER : STATE_ROWS.get(name)
    if (!row) return
    const undoing: Undoing = {
      gl,
      workspace,
      to: (...made) => callOn(context.gl, ...made),
      again: (...others) => callOn(target!, name, ...others),
    }
    const owner = row.owner?.(args, undoing) ?? null
    if (!this.#isFirst(owner, row.key(args, gl))) return
    // What an object had matters only if the frame has used it by now.
    if (owner && !this.#used.has(owner)) return
    // Unlike a uniform's, the question may fail where the page's call doesn't.
    context.errors.keepForPage()
    ;(row.owner ? this.#ofObjects : this.#ofContext).push(row.undo(args, undoing, owner))
    context.errors.takeOurs()
  }

  #beforeUniform({ name, args: [location, ...values], program }: Call): void {
    const { gl, context } = this.#workspace
    if (!program || !location || !this.#isFirst(program, location) || !this.#used.has(program))
      return
    const old = listOf(gl.getUniform(program, location))
    const undos = [setUniform(context.gl, program, location, setterOf(name), old)]
    // A location gives only the first element of an array.
    const isArray = values.some((value) => value?.length > old.length)
    if (isArray && this.#isFirst(program, 'arrays')) {
      const elements = activeUniforms(gl, program).filter(({ name }) => name.endsWith(']'))
      for (const { location, setter } of elements) {
        undos.push(
          setUniform(
            context.gl,
            program,
            location,
            setter,
            listOf(gl.getUniform(program, location)),
          ),
        )
      }
    }
    this.#ofObjects.push([callOn(context.gl, 'useProgram', program), ...undos])
  }

  #isFirst(owner: object | null, key: unknown): boolean {
    if (!this.#touched.has(owner)) this.#touched.set(owner, new Set())
    const keys = this.#touched.get(owner)!
    return !keys.has(key) && Boolean(keys.add(key))
  }
}
