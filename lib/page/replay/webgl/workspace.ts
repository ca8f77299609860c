// Where our own GL work is done in the middle of a frame or a replay. Every change of state is undone,
// every object deleted, and every error kept from the page.

import type { GlState } from '../../webgl/state/gl-state.js'
import type { Undo } from '../../hooks/wraps.js'
import { ownCalls } from '../../../core/timers/own-calls.js'
import { type Size } from '../images/raster.js'
import { CONTEXT_LOST } from '../../../model/edits.js'
import { CannotReplay } from '../frame.js'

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
  readonly context: GlState
  /** While it is set, the errors so far only repeat the page's. */
  isReplaying = false
  #undos: Undo[] = []

  constructor(context: GlState) {
    const gl = (this.gl = ownCalls(context.gl as WebGL2RenderingContext))
    this.isWebGL2 = 'readBuffer' in gl
    this.readTarget = gl.READ_FRAMEBUFFER ?? gl.FRAMEBUFFER
    this.drawTarget = gl.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER
    this.context = context
  }

  /** The methods below are for `work` alone. Throws if GL refused any of it. */
  use<Result>(work: () => Result): Result {
    const { gl } = this
    if (gl.isContextLost()) throw new CannotReplay(CONTEXT_LOST)
    this.setErrorsAside()
    const outerUndos = this.#undos
    this.#undos = []
    this.keep(gl.FRAMEBUFFER_BINDING, (bound) => gl.bindFramebuffer(this.drawTarget, bound))
    if (this.isWebGL2) {
      this.keep(gl.READ_FRAMEBUFFER_BINDING, (bound) => gl.bindFramebuffer(this.readTarget, bound))
    }
    let result: Result
    let error: string | undefined
    try {
      result = work()
    } finally {
      for (const undo of this.#undos.reverse()) undo()
      this.#undos = outerUndos
      error = this.context.errors.takeOurs()
    }
    if (!this.isAlive()) throw new CannotReplay(CONTEXT_LOST)
    if (error) throw new CannotReplay(`GL refused to copy its target (${error})`)
    return result
  }

  /** Until its next task, a page isn't told that the GPU process has died. It only gets 0 for every answer. */
  isAlive(): boolean {
    return this.gl.getParameter(this.gl.ALIASED_POINT_SIZE_RANGE)?.[1] > 0
  }

  setErrorsAside(): void {
    if (this.isReplaying) this.context.errors.takeOurs()
    else this.context.errors.keepForPage()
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
    const indexed = this.indexedIfOn()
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
    this.#store(gl.PACK_ALIGNMENT, 4)
    if (!this.isWebGL2) return
    for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS])
      this.#store(name, 0)
    this.keep(gl.PIXEL_PACK_BUFFER_BINDING, (bound) => gl.bindBuffer(gl.PIXEL_PACK_BUFFER, bound))
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null)
  }

  /** On the unit that the page has made active. */
  bindTexture(texture: WebGLTexture, target: number = this.gl.TEXTURE_2D): void {
    const { gl } = this
    const bound = this.context.surfaces.textureAt(target)
    this.afterwards(() => gl.bindTexture(target, bound))
    gl.bindTexture(target, texture)
  }

  /** Makes an upload take its array as it is. */
  unpackPlainly(): void {
    const { gl } = this
    this.#store(gl.UNPACK_ALIGNMENT, 4)
    for (const name of [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL])
      this.#store(name, 0)
    if (!this.isWebGL2) return
    const ofImages = [gl.UNPACK_IMAGE_HEIGHT, gl.UNPACK_SKIP_IMAGES]
    for (const name of [
      gl.UNPACK_ROW_LENGTH,
      gl.UNPACK_SKIP_PIXELS,
      gl.UNPACK_SKIP_ROWS,
      ...ofImages,
    ])
      this.#store(name, 0)
    this.keep(gl.PIXEL_UNPACK_BUFFER_BINDING, (bound) =>
      gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, bound),
    )
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null)
  }

  /** It is bound, and lasts until it is deleted. */
  makeTexture(target: number = this.gl.TEXTURE_2D): WebGLTexture {
    const { gl } = this
    const texture = gl.createTexture()
    this.bindTexture(texture, target)
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(target, filter, gl.NEAREST)
    // WebGL1 can't repeat one whose sides are not powers of two.
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(target, axis, gl.CLAMP_TO_EDGE)
    return texture
  }

  /** A target that is bound for drawing, and lasts until it is disposed of. WebGL1 takes a `type` too. */
  makeScratch(
    { width, height }: Size,
    format: number = this.isWebGL2 ? this.gl.RGBA8 : this.gl.RGBA,
    point: number = this.gl.COLOR_ATTACHMENT0,
    type: number = this.gl.UNSIGNED_BYTE,
  ): Scratch & { texture: WebGLTexture } {
    const { gl } = this
    const [framebuffer, texture] = [gl.createFramebuffer(), this.makeTexture()]
    if (this.isWebGL2) gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height)
    else gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, format, type, null)
    gl.bindFramebuffer(this.drawTarget, framebuffer)
    gl.framebufferTexture2D(this.drawTarget, point, gl.TEXTURE_2D, texture, 0)
    const dispose = () => {
      gl.deleteFramebuffer(framebuffer)
      gl.deleteTexture(texture)
    }
    return { framebuffer, texture, dispose }
  }

  #store(name: number, value: number): void {
    this.keep(name, (theirs) => this.gl.pixelStorei(name, theirs))
    this.gl.pixelStorei(name, value)
  }

  /** Null unless the page has turned it on. */
  indexedIfOn(): OES_draw_buffers_indexed | null {
    return this.context.hasExtension(/indexed/i)
      ? this.gl.getExtension('OES_draw_buffers_indexed')
      : null
  }
}
