// Counts the pixels that a scope covers, and how many times over, by adding its fragments up in a
// target of our own.

import type { Coverage } from '../../../model/edits.js'
import type { GlTarget } from './target.js'
import type { Scratch, GlWorkspace } from './workspace.js'

interface Tally extends Scratch {
  depth: WebGLRenderbuffer | null
  /** The page's, which it stands in for. */
  target: GlTarget
}

/** For one replay. Each time that the page turns to a target is counted apart, as a blur's steps are. */
export class FragmentCount {
  readonly #workspace: GlWorkspace
  readonly #gl: WebGL2RenderingContext
  #tally: Tally | null = null
  #pixels = 0
  #fragments = 0

  constructor(workspace: GlWorkspace) {
    this.#workspace = workspace
    this.#gl = workspace.gl
  }

  /** Puts our target in place of the page's. The blending stays changed until the next rewind. */
  bind(target: GlTarget): void {
    const gl = this.#gl
    if (this.#tally?.target !== target) {
      this.#addUp()
      this.#tally = this.#makeTally(target)
    }
    gl.bindFramebuffer(this.#workspace.drawTarget, this.#tally.framebuffer)
    const indexed = this.#workspace.indexedIfOn()
    if (indexed) indexed.enableiOES(gl.BLEND, 0)
    else gl.enable(gl.BLEND)
    gl.blendFunc(gl.ONE, gl.ONE)
    gl.blendEquation(gl.FUNC_ADD)
    gl.colorMask(true, true, true, true)
  }

  finish(): Coverage {
    this.#addUp()
    return { pixels: this.#pixels, layers: this.#fragments / this.#pixels || 0 }
  }

  #makeTally(target: GlTarget): Tally {
    const farDepth = this.#farDepth()
    return this.#workspace.use(() => {
      const scratch = this.#workspace.makeScratch(target)
      this.#workspace.reachAllPixels()
      const depth =
        farDepth === null ? null : this.#attachDepth(target.width, target.height, farDepth)
      return { ...scratch, depth, target }
    })
  }

  /** What the page's depth buffer begins with. Null if the scope's draws can't hide each other. */
  #farDepth(): number | null {
    const gl = this.#gl
    const hides =
      gl.isEnabled(gl.DEPTH_TEST) &&
      gl.getParameter(gl.DEPTH_WRITEMASK) &&
      gl.getParameter(gl.DEPTH_BITS)
    const test = hides && gl.getParameter(gl.DEPTH_FUNC)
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
    gl.clearDepth(farDepth)
    gl.clear(gl.DEPTH_BUFFER_BIT)
    gl.clearDepth(clearDepth)
    return depth
  }

  #addUp(): void {
    if (!this.#tally) return
    const { framebuffer, depth, target, dispose } = this.#tally
    const [gl, workspace] = [this.#gl, this.#workspace]
    const bytes = new Uint8Array(target.width * target.height * 4)
    workspace.use(() => {
      workspace.packPlainly()
      gl.bindFramebuffer(workspace.readTarget, framebuffer)
      gl.readPixels(0, 0, target.width, target.height, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
    })
    dispose()
    gl.deleteRenderbuffer(depth)
    for (let red = 0; red < bytes.length; red += 4) {
      this.#pixels += Math.sign(bytes[red])
      this.#fragments += bytes[red]
    }
    this.#tally = null
  }
}
