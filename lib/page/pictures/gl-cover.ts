// A scope that draws what is there already, as a filter does on a still scene, changes no pixel. So
// its draws are made once more, into a target of ours, to find the pixels that they reach.

import type { Args } from '../hooks/calls.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { Raster } from './readback.js'
import type { GlWorkspace, Scratch } from './gl-workspace.js'
import type { GlReader } from './gl-reader.js'
import type { GlTarget, Plane } from './gl-target.js'

/** A colour that no shader is likely to give. */
const UNTOUCHED = [0.345, 0.71, 0.525, 0.435] as const

/** A call of the page's that it is about to make. */
export interface Draw {
  /** The context, or one of its extensions. */
  caller: object
  name: string
  args: Args
}

export class Cover {
  readonly #workspace: GlWorkspace
  readonly #reader: GlReader
  readonly #target: GlTarget
  readonly #scratch: Scratch
  readonly #plane: Plane
  readonly before: Raster

  /** Whether the next draw would reach the same pixels in our target, and change nothing else. */
  static isPossible(workspace: GlWorkspace, target: GlTarget): boolean {
    const { gl } = workspace
    const [first] = target.colours
    const testsDepth =
      target.hasDepth && gl.isEnabled(gl.DEPTH_TEST) && gl.getParameter(gl.DEPTH_FUNC) !== gl.ALWAYS
    return (
      first.kind !== 'integer' &&
      first.point <= gl.COLOR_ATTACHMENT0 &&
      !testsDepth &&
      !(target.hasStencil && gl.isEnabled(gl.STENCIL_TEST)) &&
      !workspace.isPageCounting()
    )
  }

  constructor(workspace: GlWorkspace, reader: GlReader, target: GlTarget) {
    const { gl } = workspace
    this.#workspace = workspace
    this.#reader = reader
    this.#target = target
    this.#plane = {
      ...target.colours[0],
      point: gl.COLOR_ATTACHMENT0,
      kind: 'bytes',
      wideFormat: gl.RGBA8,
    }
    let scratch: Scratch | undefined
    try {
      workspace.use(() => {
        workspace.reachAllPixels()
        scratch = workspace.makeScratch(target)
        workspace.keep(gl.COLOR_CLEAR_VALUE, (colour: typeof UNTOUCHED) => gl.clearColor(...colour))
        gl.clearColor(...UNTOUCHED)
        gl.clear(gl.COLOR_BUFFER_BIT)
      })
      this.#scratch = scratch!
      this.before = this.read()
    } catch (error) {
      scratch?.dispose()
      throw error
    }
  }

  add({ caller, name, args }: Draw): void {
    const workspace = this.#workspace
    workspace.use(() => {
      workspace.gl.bindFramebuffer(workspace.drawTarget, this.#scratch.framebuffer)
      Reflect.get(ownCalls(caller, true), name)(...args)
    })
  }

  read(): Raster {
    const source = { ...this.#target, framebuffer: this.#scratch.framebuffer }
    return this.#reader.read({ ...source, isMultisampled: false }, { ...this.#plane })
  }

  dispose(): void {
    this.#scratch.dispose()
  }
}
