// WebGL's error flags, which reading clears. Reading one waits for the GPU process.

import type { GL } from './gl-context.js'

/** There is a flag for each kind of error, and no more kinds than this. */
const MAX_ERRORS = 6

export function takeErrors(gl: GL): number[] {
  const errors: number[] = []
  while (errors.length < MAX_ERRORS) {
    const error = gl.getError()
    if (!error) break
    errors.push(error)
  }
  return errors
}

/** Sets flags again, each by a call that is rejected and so changes nothing. The browser logs it. */
export function raiseErrors(gl: GL, errors: Iterable<number>): void {
  for (const error of errors) {
    if (error === gl.INVALID_ENUM) gl.isEnabled(0)
    if (error === gl.INVALID_VALUE) gl.lineWidth(-1)
    if (error === gl.INVALID_OPERATION) {
      const unlinked = gl.createProgram()
      gl.getAttribLocation(unlinked, 'none')
      gl.deleteProgram(unlinked)
    }
    if (error === gl.INVALID_FRAMEBUFFER_OPERATION) {
      const target = 'DRAW_FRAMEBUFFER' in gl ? gl.DRAW_FRAMEBUFFER : gl.FRAMEBUFFER
      const [bound, empty] = [gl.getParameter(gl.FRAMEBUFFER_BINDING), gl.createFramebuffer()]
      gl.bindFramebuffer(target, empty)
      gl.clear(gl.COLOR_BUFFER_BIT)
      gl.bindFramebuffer(target, bound)
      gl.deleteFramebuffer(empty)
    }
  }
}

/**
 * WebGL can't be asked which extensions are on, and getting one turns it on for good. So `ask` reads
 * something that is an error while it is off. The page's errors stay as they were.
 */
export function isExtensionOn(gl: GL, ask: () => unknown): boolean {
  const pending = takeErrors(gl)
  ask()
  const isOn = takeErrors(gl).length === 0
  raiseErrors(gl, pending)
  return isOn
}

/** Null unless the page has turned it on. Plain `colorMask` and `enable` would then set every draw buffer. */
export function indexedIfOn(gl: GL): OES_draw_buffers_indexed | null {
  const isOn =
    'getIndexedParameter' in gl &&
    isExtensionOn(gl, () => gl.getIndexedParameter(gl.BLEND_SRC_RGB, 0))
  return isOn ? gl.getExtension('OES_draw_buffers_indexed') : null
}
