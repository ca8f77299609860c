// Counts the pixels that a scope covers, and how many times over, by adding its fragments up in a
// target of our own.

import type { GlState } from '../webgl/state/gl-state.js'
import type { Undo } from '../hooks/wraps.js'
import type { Coverage } from '../../model/trials.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { PrivateTarget } from '../../core/timers/private-target.js'
import { Destinations } from '../webgl/names/destinations.js'

interface Tally {
  framebuffer: WebGLFramebuffer
  texture: WebGLTexture
  depth: WebGLRenderbuffer | null
  width: number
  height: number
  /** That of the page's target. */
  version: number
}

/** For one frame. Each time that the page turns to a target is counted apart, as a blur's steps are. */
export class FragmentCount {
  readonly #context: GlState
  readonly #gl: WebGL2RenderingContext
  readonly #reader: PrivateTarget
  #tally: Tally | null = null
  #pixels = 0
  #fragments = 0

  /** `reader` lends its plain state for reading pixels. */
  constructor(context: GlState, reader: PrivateTarget) {
    this.#context = context
    this.#gl = ownCalls(context.gl as WebGL2RenderingContext)
    this.#reader = reader
  }

  /** Puts our target in place of the page's. */
  bind(): Undo {
    const gl = this.#gl
    const { framebuffer, targetVersion } = this.#context.bindings
    if (this.#tally?.version !== targetVersion) {
      this.#addUp()
      this.#tally = this.#makeTally()
    }
    const target = 'readBuffer' in gl ? gl.DRAW_FRAMEBUFFER : this.#gl.FRAMEBUFFER
    this.#gl.bindFramebuffer(target, this.#tally.framebuffer)
    return () => this.#gl.bindFramebuffer(target, framebuffer)
  }

  finish(): Coverage {
    this.#addUp()
    return { pixels: this.#pixels, layers: this.#fragments / this.#pixels || 0 }
  }

  #makeTally(): Tally {
    const gl = this.#gl
    const { framebuffer: theirs, targetVersion: version } = this.#context.bindings
    const { width, height } = theirs
      ? new Destinations(this.#context).describe(theirs).target
      : { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight }
    const [framebuffer, texture] = [gl.createFramebuffer(), gl.createTexture()]
    const bound = gl.getParameter(gl.TEXTURE_BINDING_2D)
    gl.bindTexture(gl.TEXTURE_2D, texture)
    if (gl.RGBA8 && gl.texStorage2D) gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, height)
    else gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
    gl.bindTexture(gl.TEXTURE_2D, bound)
    const farDepth = this.#farDepth()
    const depth = this.#reader.use(() => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
      return farDepth === null ? null : this.#attachDepth(width, height, farDepth)
    })
    return { framebuffer, texture, depth, width, height, version }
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
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, depth)
    gl.clearDepth(farDepth)
    gl.clear(gl.DEPTH_BUFFER_BIT)
    gl.clearDepth(clearDepth)
    return depth
  }

  #addUp(): void {
    if (!this.#tally) return
    const { framebuffer, texture, depth, width, height } = this.#tally
    const gl = this.#gl
    // Rows may be aligned to eight bytes.
    const bytes = new Uint8Array((width + 1) * height * 4)
    this.#reader.use(() => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes)
    })
    gl.deleteFramebuffer(framebuffer)
    gl.deleteTexture(texture)
    gl.deleteRenderbuffer(depth)
    for (let red = 0; red < bytes.length; red += 4) {
      this.#pixels += Math.sign(bytes[red])
      this.#fragments += bytes[red]
    }
    this.#tally = null
  }
}
