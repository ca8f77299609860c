// A copy of what is bound on a context, since asking GL at every draw would cost more.

import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'

const FRAMEBUFFER = 0x8d40
const READ_FRAMEBUFFER = 0x8ca8
const DRAW_FRAMEBUFFER = 0x8ca9

export class GlBindings {
  program: WebGLProgram | null = null
  /** The one that is drawn to. Null is the canvas. */
  framebuffer: WebGLFramebuffer | null = null
  readFramebuffer: WebGLFramebuffer | null = null
  /** Rises with each bind or attachment, as one framebuffer may serve many targets. */
  targetChanges = 0
  /** Rises only when what is drawn to may really be something else. */
  targetVersion = 0
  /** When the page last began to change the program. */
  programSetMs = NaN
  /** Rises with each bind or attachment, and with each change of program. */
  changes = 0
  readonly #clock = performance

  constructor(gl: GL) {
    const own = ownCalls(gl)
    this.program = own.getParameter(own.CURRENT_PROGRAM)
    this.framebuffer = own.getParameter(own.FRAMEBUFFER_BINDING)
  }

  useProgram(program: WebGLProgram | null): void {
    this.program = program
    this.changes++
  }

  bindFramebuffer(target: number, framebuffer: WebGLFramebuffer | null): void {
    if (target !== DRAW_FRAMEBUFFER) this.readFramebuffer = framebuffer
    const isForDrawing = target === FRAMEBUFFER || target === DRAW_FRAMEBUFFER
    this.drawTo(isForDrawing ? framebuffer : this.framebuffer)
  }

  framebufferAt(target: number): WebGLFramebuffer | null {
    return target === READ_FRAMEBUFFER ? this.readFramebuffer : this.framebuffer
  }

  drawTo(framebuffer: WebGLFramebuffer | null): void {
    if (framebuffer !== this.framebuffer) this.targetVersion++
    this.framebuffer = framebuffer
    this.targetChanges++
    this.changes++
  }

  attach(): void {
    this.targetVersion++
    this.drawTo(this.framebuffer)
  }

  beginProgramChange(): void {
    this.programSetMs = this.#clock.now()
  }
}
