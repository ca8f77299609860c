// Where our own GL work is done in the middle of a page's frame. Every change of state is undone,
// every object deleted, and every error kept from the page.

import type { GlState } from '../webgl/state/gl-state.js'
import type { Undo } from '../hooks/wraps.js'
import { indexedIfOn } from '../../core/timers/error-flags.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import { Unpictured, type Size } from './readback.js'

/** A framebuffer of our own. */
export interface Scratch {
  framebuffer: WebGLFramebuffer
  dispose: Undo
}

export class GlWorkspace {
  readonly gl: WebGL2RenderingContext
  readonly isWebGL2: boolean
  /** In WebGL1 these are one. */
  readonly readTarget: number
  readonly drawTarget: number
  readonly #context: GlState
  /** As the page had it when it was first needed. Asking is logged as an error while it is off. */
  #indexed: OES_draw_buffers_indexed | null | undefined
  #undos: Undo[] = []

  constructor(context: GlState) {
    const gl = (this.gl = ownCalls(context.gl as WebGL2RenderingContext))
    this.isWebGL2 = 'readBuffer' in gl
    this.readTarget = gl.READ_FRAMEBUFFER ?? gl.FRAMEBUFFER
    this.drawTarget = gl.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER
    this.#context = context
  }

  /** The methods below are for `work` alone. Throws if GL refused any of it. */
  use<Result>(work: () => Result): Result {
    const { gl } = this
    if (gl.isContextLost()) throw new Unpictured('the context was lost')
    this.#context.errors.keepForPage()
    this.keep(gl.FRAMEBUFFER_BINDING, (bound) => gl.bindFramebuffer(this.drawTarget, bound))
    if (this.isWebGL2) {
      this.keep(gl.READ_FRAMEBUFFER_BINDING, (bound) => gl.bindFramebuffer(this.readTarget, bound))
    }
    let result: Result
    let error: string | undefined
    try {
      result = work()
    } finally {
      for (const undo of this.#undos.splice(0).reverse()) undo()
      error = this.#context.errors.takeOurs()
    }
    if (gl.isContextLost()) throw new Unpictured('the context was lost')
    if (error) throw new Unpictured(`GL refused to read its target (${error})`)
    return result
  }

  afterwards(undo: Undo): void {
    this.#undos.push(undo)
  }

  /** Has a parameter put back as it is now. */
  keep(name: number, set: (value: never) => void): void {
    const value = this.gl.getParameter(name)
    this.afterwards(() => set(value as never))
  }

  disable(capability: number): void {
    const { gl } = this
    if (!gl.isEnabled(capability)) return
    gl.disable(capability)
    this.afterwards(() => gl.enable(capability))
  }

  /** Lets clears, blits and draws reach every pixel. */
  reachAllPixels(): void {
    this.disable(this.gl.SCISSOR_TEST)
    if (this.isWebGL2) this.disable(this.gl.RASTERIZER_DISCARD)
  }

  /** Turns off the first draw buffer's blending and colour mask, and leaves the others theirs. */
  writePlainColours(): void {
    const { gl } = this
    const mask: [boolean, boolean, boolean, boolean] = gl.getParameter(gl.COLOR_WRITEMASK)
    const isBlending = gl.isEnabled(gl.BLEND)
    if (!isBlending && !mask.includes(false)) return
    const indexed = this.#indexedIfOn()
    const set = (blends: boolean, ...channels: typeof mask) => {
      if (indexed) {
        indexed[blends ? 'enableiOES' : 'disableiOES'](gl.BLEND, 0)
        indexed.colorMaskiOES(0, ...channels)
      } else {
        gl[blends ? 'enable' : 'disable'](gl.BLEND)
        gl.colorMask(...channels)
      }
    }
    set(false, true, true, true, true)
    this.afterwards(() => set(isBlending, ...mask))
  }

  /** Makes `readPixels` fill an array with no gaps. */
  packPlainly(): void {
    const { gl } = this
    const store = (name: number, value: number) => {
      this.keep(name, (theirs) => gl.pixelStorei(name, theirs))
      gl.pixelStorei(name, value)
    }
    store(gl.PACK_ALIGNMENT, 4)
    if (!this.isWebGL2) return
    for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS]) store(name, 0)
    this.keep(gl.PIXEL_PACK_BUFFER_BINDING, (bound) => gl.bindBuffer(gl.PIXEL_PACK_BUFFER, bound))
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null)
  }

  /** On the unit that the page has made active. */
  bindTexture(texture: WebGLTexture): void {
    const { gl } = this
    this.keep(gl.TEXTURE_BINDING_2D, (bound) => gl.bindTexture(gl.TEXTURE_2D, bound))
    gl.bindTexture(gl.TEXTURE_2D, texture)
  }

  /** A target that is bound for drawing, and lasts until it is disposed of. WebGL1 has only RGBA8. */
  makeScratch(
    { width, height }: Size,
    format: number = this.gl.RGBA8,
    point: number = this.gl.COLOR_ATTACHMENT0,
  ): Scratch & { texture: WebGLTexture } {
    const { gl } = this
    const [framebuffer, texture] = [gl.createFramebuffer(), gl.createTexture()]
    this.bindTexture(texture)
    if (this.isWebGL2) gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height)
    else gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST)
    }
    gl.bindFramebuffer(this.drawTarget, framebuffer)
    gl.framebufferTexture2D(this.drawTarget, point, gl.TEXTURE_2D, texture, 0)
    const dispose = () => {
      gl.deleteFramebuffer(framebuffer)
      gl.deleteTexture(texture)
    }
    return { framebuffer, texture, dispose }
  }

  /** Whether a draw of ours would be counted by a query of the page's, or fed back into its buffers. */
  isPageCounting(): boolean {
    const { gl } = this
    if (!this.isWebGL2) return false
    const queries = [gl.ANY_SAMPLES_PASSED, gl.ANY_SAMPLES_PASSED_CONSERVATIVE]
    return (
      queries.some((target) => gl.getQuery(target, gl.CURRENT_QUERY)) ||
      (gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) &&
        !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED))
    )
  }

  #indexedIfOn(): OES_draw_buffers_indexed | null {
    const isSeen = this.#context.hasExtension(/indexed/i)
    const isUnknown = !this.#context.isNew && this.#indexed === undefined
    if (!this.#indexed && (isSeen || isUnknown)) this.#indexed = indexedIfOn(this.gl)
    return this.#indexed ?? null
  }
}
