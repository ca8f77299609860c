// A copy of what is bound on a context, since asking GL at every draw would cost more.

import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'
import { rowsFor, type CallTable } from '../../hooks/calls.js'

const FRAMEBUFFER = 0x8d40
const DRAW_FRAMEBUFFER = 0x8ca9

export class GlBindings {
  program: WebGLProgram | null = null
  /** The one that is drawn to. Null is the canvas. */
  framebuffer: WebGLFramebuffer | null = null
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

export function bindingCalls(): CallTable<GlBindings> {
  return {
    useProgram: {
      before: (bindings) => bindings.beginProgramChange(),
      after: (bindings, [program]) => bindings.useProgram(program),
    },
    bindFramebuffer: {
      after(bindings, [target, framebuffer]) {
        const isForDrawing = target === FRAMEBUFFER || target === DRAW_FRAMEBUFFER
        bindings.drawTo(isForDrawing ? framebuffer : bindings.framebuffer)
      },
    },
    deleteFramebuffer: {
      after(bindings, [framebuffer]) {
        if (framebuffer === bindings.framebuffer) bindings.drawTo(null)
      },
    },
    ...rowsFor<GlBindings>(
      ['framebufferTexture2D', 'framebufferTextureLayer', 'framebufferRenderbuffer'],
      { after: (bindings) => bindings.attach() },
    ),
  }
}
