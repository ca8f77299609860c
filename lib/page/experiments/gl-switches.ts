// Changes of GL state that an experiment makes for some draws, each with its undo.

import type { Args, CallTable } from '../hooks/calls.js'
import type { Undo } from '../hooks/wraps.js'

export function switchCalls<State extends { switches: GlSwitches }>(): CallTable<State> {
  return {
    scissor: { after: ({ switches }, box) => switches.noteScissor(box) },
    depthMask: { after: ({ switches }, [isOn]) => (switches.writesDepth = Boolean(isOn)) },
  }
}

export class GlSwitches {
  /** Copies of the page's state, since asking for these two waits for the GPU. */
  writesDepth: boolean
  #scissorBox: number[]
  readonly #gl: WebGL2RenderingContext

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl
    this.writesDepth = gl.getParameter(gl.DEPTH_WRITEMASK)
    this.#scissorBox = [...(gl.getParameter(gl.SCISSOR_BOX) ?? [])]
  }

  noteScissor(box: Args): void {
    if (box[2] >= 0 && box[3] >= 0) this.#scissorBox = box
  }

  scissorToOnePixel(): Undo {
    const gl = this.#gl
    const wasOn = gl.isEnabled(gl.SCISSOR_TEST)
    // Inside the viewport, or a driver could drop the whole draw.
    const [left, bottom] = gl.getParameter(gl.VIEWPORT)
    if (!wasOn) gl.enable(gl.SCISSOR_TEST)
    gl.scissor(Math.max(left, 0), Math.max(bottom, 0), 1, 1)
    return () => {
      const [x, y, width, height] = this.#scissorBox
      gl.scissor(x, y, width, height)
      if (!wasOn) gl.disable(gl.SCISSOR_TEST)
    }
  }

  keepDepth(): Undo {
    this.#gl.depthMask(false)
    return () => this.#gl.depthMask(this.writesDepth)
  }

  /** Asking for this state is slow, so it is only for frames that are not timed. */
  addColours(): Undo {
    const gl = this.#gl
    const read = (...names: number[]) => names.map((name) => gl.getParameter(name))
    const [sourceRgb, targetRgb, sourceAlpha, targetAlpha] = read(
      gl.BLEND_SRC_RGB,
      gl.BLEND_DST_RGB,
      gl.BLEND_SRC_ALPHA,
      gl.BLEND_DST_ALPHA,
    )
    const [rgb, alpha, mask] = read(
      gl.BLEND_EQUATION_RGB,
      gl.BLEND_EQUATION_ALPHA,
      gl.COLOR_WRITEMASK,
    )
    const wasOn = gl.isEnabled(gl.BLEND)
    gl.enable(gl.BLEND)
    gl.blendFunc(gl.ONE, gl.ONE)
    gl.blendEquation(gl.FUNC_ADD)
    gl.colorMask(true, true, true, true)
    return () => {
      if (!wasOn) gl.disable(gl.BLEND)
      gl.blendFuncSeparate(sourceRgb, targetRgb, sourceAlpha, targetAlpha)
      gl.blendEquationSeparate(rgb, alpha)
      gl.colorMask(mask[0], mask[1], mask[2], mask[3])
    }
  }
}
