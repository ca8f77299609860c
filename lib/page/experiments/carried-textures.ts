// A page may feed one frame into the next, as a simulation does. An altered frame would spoil that
// state for good, and with it the cost of every later frame. So the textures that carry it are
// copied before such a frame, and put back after it.

import type { Image } from '../webgl/state/texture-images.js'
import type { GlState } from '../webgl/state/gl-state.js'
import { DEPTH_ATTACHMENT } from '../webgl/state/surfaces.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { ProgramTwins } from './program-twins.js'
import { onTree } from './uniforms.js'

/** Enough for each of three textures that take turns to be drawn to twice. */
const SURVEYED_FRAMES = 6
const COLOR_ATTACHMENT0 = 0x8ce0

export class CarriedTextures {
  readonly #context: GlState
  readonly #gl: WebGL2RenderingContext
  readonly #isWebGL2: boolean
  #frames = 0
  readonly #writtenInFrame = new Set<WebGLTexture>()
  readonly #framesWritten = new Map<WebGLTexture, number>()
  /** Sampled in a frame before that frame drew to them. */
  readonly #readFirst = new Set<WebGLTexture>()
  readonly #copies = new Map<WebGLTexture, { copy: WebGLTexture; storage: Image }>()
  #framebuffer: WebGLFramebuffer | undefined

  constructor(context: GlState) {
    this.#context = context
    this.#gl = ownCalls(context.gl as WebGL2RenderingContext)
    this.#isWebGL2 = 'readBuffer' in this.#gl
  }

  /** No frame may be altered until this is over. */
  isSurveying(): boolean {
    return this.#frames < SURVEYED_FRAMES
  }

  /** Call before each draw of the survey, and with no program before a clear or a blit. */
  noteWork(program: ProgramTwins | null): void {
    const gl = this.#gl
    for (const uniform of program?.uniforms ?? []) {
      if (uniform.sampler?.target !== 'TEXTURE_2D') continue
      const read = onTree(gl, program!.unitOf(uniform), () =>
        gl.getParameter(gl.TEXTURE_BINDING_2D),
      )
      if (read && !this.#writtenInFrame.has(read)) this.#readFirst.add(read)
    }
    const { bindings, surfaces } = this.#context
    const attachments = bindings.framebuffer && surfaces.attachmentsOf(bindings.framebuffer)
    for (const point of attachments?.keys() ?? []) {
      if (point < COLOR_ATTACHMENT0 || point >= DEPTH_ATTACHMENT) continue
      const name = gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME
      this.#writtenInFrame.add(gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, point, name))
    }
  }

  afterSurveyedFrame(): void {
    for (const texture of this.#writtenInFrame) {
      this.#framesWritten.set(texture, (this.#framesWritten.get(texture) ?? 0) + 1)
    }
    this.#writtenInFrame.clear()
    this.#frames++
    if (this.isSurveying()) return
    for (const texture of this.#readFirst) {
      const { storage } = this.#context.surfaces.surfaceOf(texture)
      // What is drawn once, such as a cached tile, would be lost by putting it back.
      const isRedrawn = (this.#framesWritten.get(texture) ?? 0) > 1
      if (isRedrawn && storage) this.#copies.set(texture, { copy: this.#make(storage), storage })
    }
  }

  save(): void {
    this.#forEach((texture, copy, storage) => this.#copy(texture, copy, storage))
  }

  restore(): void {
    this.#forEach((texture, copy, storage) => this.#copy(copy, texture, storage))
  }

  #forEach(use: (texture: WebGLTexture, copy: WebGLTexture, storage: Image) => void): void {
    for (const [texture, { copy, storage }] of this.#copies) {
      const now = this.#context.surfaces.surfaceOf(texture).storage
      if (now === storage && this.#gl.isTexture(texture)) use(texture, copy, storage)
    }
  }

  #make({ width, height, format, type }: Image): WebGLTexture {
    const gl = this.#gl
    const copy = gl.createTexture()
    const isUnsized = !this.#isWebGL2 || format === gl.RGBA || format === gl.RGB
    this.#withTexture(copy, () => {
      if (isUnsized) gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, format, type!, null)
      else gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height)
    })
    return copy
  }

  #copy(from: WebGLTexture, to: WebGLTexture, { width, height }: Image): void {
    const gl = this.#gl
    const target = this.#isWebGL2 ? gl.READ_FRAMEBUFFER : gl.FRAMEBUFFER
    const binding = this.#isWebGL2 ? gl.READ_FRAMEBUFFER_BINDING : gl.FRAMEBUFFER_BINDING
    const bound = gl.getParameter(binding)
    gl.bindFramebuffer(target, (this.#framebuffer ??= gl.createFramebuffer()))
    gl.framebufferTexture2D(target, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, from, 0)
    this.#withTexture(to, () => gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height))
    gl.bindFramebuffer(target, bound)
  }

  #withTexture(texture: WebGLTexture, work: () => void): void {
    const gl = this.#gl
    const bound = gl.getParameter(gl.TEXTURE_BINDING_2D)
    gl.bindTexture(gl.TEXTURE_2D, texture)
    work()
    gl.bindTexture(gl.TEXTURE_2D, bound)
  }
}
