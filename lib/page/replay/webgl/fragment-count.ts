// Sends a scope's fragments to a target of our own, to count them or what their shader does.

import { CannotReplay, MAX_COUNTED_PIXELS } from '../frame.js'
import type { Size } from '../images/raster.js'
import type { GlTarget } from './target.js'
import type { Scratch, GlWorkspace } from './workspace.js'

interface Tally extends Scratch {
  depth: WebGLRenderbuffer | null
  /** The page's, which it stands in for. */
  target: GlTarget
  pass: string[]
}

/** `sums` of the fragments in RGBA8, or the last one of each pixel: in RGBA8 `bytes`, or RGBA32UI `words`. */
export type TallyKind = 'sums' | 'bytes' | 'words'

export interface Tallied extends Size {
  pass: string[]
  pixels: ArrayBuffer
  isBottomUp: boolean
}

/** For one replay. Each time that the page turns to a target is counted apart, as a blur's steps are. */
export class FragmentCount {
  readonly #workspace: GlWorkspace
  readonly #gl: WebGL2RenderingContext
  readonly #kind: TallyKind
  readonly #onTallied: (tallied: Tallied) => void
  #tally: Tally | null = null

  constructor(workspace: GlWorkspace, kind: TallyKind, onTallied: (tallied: Tallied) => void) {
    this.#workspace = workspace
    this.#gl = workspace.gl
    this.#kind = kind
    this.#onTallied = onTallied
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
    gl.blendFunc(gl.ONE, this.#kind === 'sums' ? gl.ONE : gl.ZERO)
    gl.blendEquation(gl.FUNC_ADD)
    gl.colorMask(true, true, true, true)
  }

  #makeTally(target: GlTarget, farDepth: number | null): Omit<Tally, 'pass'> {
    return this.#workspace.use(() => {
      const isWide = this.#kind === 'words'
      if (isWide && target.width * target.height > MAX_COUNTED_PIXELS)
        throw new CannotReplay('its target is too large')
      const scratch = this.#workspace.makeScratch(target, isWide ? this.#gl.RGBA32UI : undefined)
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
    const { width, height, colours } = target
    const isWide = this.#kind === 'words'
    const values = new (isWide ? Uint32Array : Uint8Array)(width * height * 4)
    const [format, type] = isWide ? [gl.RGBA_INTEGER, gl.UNSIGNED_INT] : [gl.RGBA, gl.UNSIGNED_BYTE]
    this.#tally = null
    workspace.use(() => {
      workspace.afterwards(() => (dispose(), gl.deleteRenderbuffer(depth)))
      workspace.packPlainly()
      gl.bindFramebuffer(workspace.readTarget, framebuffer)
      gl.readPixels(0, 0, width, height, format, type, values)
    })
    const isBottomUp = !colours[0]?.isCubeFace
    this.#onTallied({ pass, width, height, pixels: values.buffer, isBottomUp })
  }
}
