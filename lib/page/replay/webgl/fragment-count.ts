// Counts the pixels that a scope covers, and how many times over, by adding its fragments up in a
// target of our own.

import type { Layers } from '../frame.js'
import type { GlTarget } from './target.js'
import type { Scratch, GlWorkspace } from './workspace.js'

interface Tally extends Scratch {
  depth: WebGLRenderbuffer | null
  /** The page's, which it stands in for. */
  target: GlTarget
  pass: string[]
}

/** For one replay. Each time that the page turns to a target is counted apart, as a blur's steps are. */
export class FragmentCount {
  readonly #workspace: GlWorkspace
  readonly #gl: WebGL2RenderingContext
  readonly #onLayers: (layers: Layers) => void
  #tally: Tally | null = null

  constructor(workspace: GlWorkspace, onLayers: (layers: Layers) => void) {
    this.#workspace = workspace
    this.#gl = workspace.gl
    this.#onLayers = onLayers
  }

  /**
   * Puts our target in place of the page's. The blending stays changed until the next rewind.
   * `depthTest` is that of the counted draws that write its depth, if any do.
   */
  bind(target: GlTarget, pass: string[], depthTest: number | undefined): void {
    const gl = this.#gl
    if (this.#tally?.target !== target || String(this.#tally.pass) !== String(pass)) {
      this.finish()
      this.#tally = {
        ...this.#makeTally(target, this.#farDepth(target.hasDepth && depthTest)),
        pass,
      }
    }
    gl.bindFramebuffer(this.#workspace.drawTarget, this.#tally.framebuffer)
    const indexed = this.#workspace.indexedIfOn()
    if (indexed) indexed.enableiOES(gl.BLEND, 0)
    else gl.enable(gl.BLEND)
    gl.blendFunc(gl.ONE, gl.ONE)
    gl.blendEquation(gl.FUNC_ADD)
    gl.colorMask(true, true, true, true)
  }

  #makeTally(target: GlTarget, farDepth: number | null): Omit<Tally, 'pass'> {
    return this.#workspace.use(() => {
      const scratch = this.#workspace.makeScratch(target)
      this.#workspace.reachAllPixels()
      const depth =
        farDepth === null ? null : this.#attachDepth(target.width, target.height, farDepth)
      return { ...scratch, depth, target }
    })
  }

  /** What the page's depth buffer begins with. Null if the scope's draws can't hide each other. */
  #farDepth(test: number | false | undefined): number | null {
    const gl = this.#gl
    if (test === gl.LESS || test === gl.LEQUAL) return 1
    return test === gl.GREATER || test === gl.GEQUAL ? 0 : null
  }

  /** A fragment that fails the depth test is not shaded, and is no overdraw. */
  #attachDepth(width: number, height: number, farDepth: number): WebGLRenderbuffer {
    const gl = this.#gl
    const depth = gl.createRenderbuffer()
    const [bound, clearDepth] = [gl.RENDERBUFFER_BINDING, gl.DEPTH_CLEAR_VALUE].map((name) =>
      gl.getParameter(name),
    )
    gl.bindRenderbuffer(gl.RENDERBUFFER, depth)
    gl.renderbufferStorage(
      gl.RENDERBUFFER,
      gl.DEPTH_COMPONENT24 ?? gl.DEPTH_COMPONENT16,
      width,
      height,
    )
    gl.bindRenderbuffer(gl.RENDERBUFFER, bound)
    gl.framebufferRenderbuffer(
      this.#workspace.drawTarget,
      gl.DEPTH_ATTACHMENT,
      gl.RENDERBUFFER,
      depth,
    )
    this.#workspace.keep(gl.DEPTH_WRITEMASK, (isOn) => gl.depthMask(isOn))
    gl.depthMask(true)
    gl.clearDepth(farDepth)
    gl.clear(gl.DEPTH_BUFFER_BIT)
    gl.clearDepth(clearDepth)
    return depth
  }

  /** Hands on what has been counted so far. */
  finish(): void {
    if (!this.#tally) return
    const { framebuffer, depth, target, pass, dispose } = this.#tally
    const [gl, workspace] = [this.#gl, this.#workspace]
    const bytes = new Uint8Array(target.width * target.height * 4)
    workspace.use(() => {
      workspace.packPlainly()
      gl.bindFramebuffer(workspace.readTarget, framebuffer)
      gl.readPixels(0, 0, target.width, target.height, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
    })
    dispose()
    gl.deleteRenderbuffer(depth)
    const { width, height, colours } = target
    const counts = new Uint8Array(width * height)
    for (let at = 0; at < counts.length; at++) counts[at] = bytes[at * 4]
    this.#onLayers({ pass, width, height, counts, isBottomUp: !colours[0]?.isCubeFace })
    this.#tally = null
  }
}
