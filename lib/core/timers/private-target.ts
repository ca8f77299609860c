import { isSoftwareRenderer } from '../../model/renderer.js'
import { rendererName, type GL } from './gl-context.js'
import { ownCalls } from './own-calls.js'

const pixel = new Uint8Array(4)

/** A framebuffer of our own, which can be used without the app's GL state showing a trace. */
export class PrivateTarget {
  readonly #gl: WebGL2RenderingContext
  readonly #isWebGL2: boolean
  readonly #isHardware: boolean
  readonly #framebuffer: WebGLFramebuffer
  readonly #size: number
  readonly #storage: WebGLRenderbuffer
  #depth: WebGLRenderbuffer | undefined

  constructor(context: GL, size: number) {
    const gl = ownCalls(context as WebGL2RenderingContext)
    this.#gl = gl
    this.#isWebGL2 = 'readBuffer' in gl
    this.#isHardware = !isSoftwareRenderer(rendererName(context))
    this.#size = size
    this.#framebuffer = gl.createFramebuffer()
    this.#storage = this.use(() => this.#attach(gl.COLOR_ATTACHMENT0, gl.RGBA4))
  }

  /** False once the context has been lost, even if it has since been restored. */
  isAlive(): boolean {
    return this.#gl.isFramebuffer(this.#framebuffer)
  }

  /** Runs `work` with this target bound, and with nothing set that would clip or divert pixels. */
  use<Result>(work: () => Result): Result {
    const gl = this.#gl
    const undo: (() => void)[] = []
    const change = <Value>(name: number, set: (value: Value) => void, plain: Value) => {
      const value: Value = gl.getParameter(name)
      if (value !== plain) undo.push(() => set(value))
      set(plain)
    }
    const disable = (name: number) =>
      change(name, (isOn) => gl[isOn ? 'enable' : 'disable'](name), false)

    disable(gl.SCISSOR_TEST)
    disable(gl.CULL_FACE)
    if (this.#isWebGL2) {
      disable(gl.RASTERIZER_DISCARD)
      change(
        gl.PIXEL_PACK_BUFFER_BINDING,
        (buffer) => gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer),
        null,
      )
      for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS]) {
        change(name, (value) => gl.pixelStorei(name, value), 0)
      }
      change(
        gl.READ_FRAMEBUFFER_BINDING,
        (bound) => gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound),
        this.#framebuffer,
      )
    }
    const target = this.#isWebGL2 ? gl.DRAW_FRAMEBUFFER : gl.FRAMEBUFFER
    change(gl.FRAMEBUFFER_BINDING, (bound) => gl.bindFramebuffer(target, bound), this.#framebuffer)
    try {
      return work()
    } finally {
      for (const restore of undo) restore()
    }
  }

  /** Waits for everything drawn to this target. Call it inside `use`. */
  read(): void {
    const gl = this.#gl
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel)
  }

  /**
   * Waits for all of the context's work. `gl.finish()` doesn't wait in Chromium, and a read alone
   * doesn't on llvmpipe: the clear is what puts the read behind everything else. A tiling GPU's
   * driver submits only the writers of what is read, so the flush submits the rest first.
   * Software needs none, and llvmpipe can crash when work follows a flush so closely.
   */
  drain(): void {
    if (this.#isHardware) this.#gl.flush()
    this.use(() => {
      this.#clear()
      this.read()
    })
  }

  dispose(): void {
    if (!this.isAlive()) return
    this.#gl.deleteFramebuffer(this.#framebuffer)
    this.#gl.deleteRenderbuffer(this.#storage)
    if (this.#depth) this.#gl.deleteRenderbuffer(this.#depth)
  }

  /** The app's colour masks could be put back only through an extension, so past those it clears depth. */
  #clear(): void {
    const gl = this.#gl
    if (!masksAllColours(gl)) return gl.clear(gl.COLOR_BUFFER_BIT)
    this.#depth ??= this.#attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT16)
    const writesDepth = gl.getParameter(gl.DEPTH_WRITEMASK)
    gl.depthMask(true)
    gl.clear(gl.DEPTH_BUFFER_BIT)
    gl.depthMask(writesDepth)
  }

  /** Call it inside `use`. */
  #attach(point: number, format: number): WebGLRenderbuffer {
    const gl = this.#gl
    const [bound, storage] = [gl.getParameter(gl.RENDERBUFFER_BINDING), gl.createRenderbuffer()]
    gl.bindRenderbuffer(gl.RENDERBUFFER, storage)
    gl.renderbufferStorage(gl.RENDERBUFFER, format, this.#size, this.#size)
    gl.bindRenderbuffer(gl.RENDERBUFFER, bound)
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, storage)
    return storage
  }
}

export function masksAllColours(gl: GL): boolean {
  return gl.getParameter(gl.COLOR_WRITEMASK)?.includes(true) === false
}
