// Distinguishes a WebGL context that `getContext()` has just made from one that the page had before we came.
// No API says which it was, and a canvas's age doesn't: it may get its context long after it is made.

import type { GL } from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { CallHook } from '../hooks/calls.js'

/** Making one waits for the GPU process, for 4 ms or more on SwiftShader. Handing back an old one takes microseconds, unless the thread is interrupted. */
const LEAST_CREATION_MS = 1.5
/** The browser answers these itself. In a new context all are null. */
const BINDINGS = [
  'CURRENT_PROGRAM',
  'ARRAY_BUFFER_BINDING',
  'ELEMENT_ARRAY_BUFFER_BINDING',
  'FRAMEBUFFER_BINDING',
  'RENDERBUFFER_BINDING',
  'TEXTURE_BINDING_2D',
  'TEXTURE_BINDING_CUBE_MAP',
] as const

/**
 * The row for `getContext`. `meet` is given each WebGL context that is asked for, or null if it is
 * refused, and can ask whether it is new. `isLate` says that the page's scripts may have run before ours.
 */
export function contextRequests(
  isLate: boolean,
  meet: (gl: GL | null, isNew: () => boolean) => void,
): CallHook<unknown> {
  let startMs = 0
  return {
    before: () => void (startMs = performance.now()),
    after(_, [type], gl) {
      const wasSlow = performance.now() - startMs >= LEAST_CREATION_MS
      if (/webgl/.test(type)) meet(gl, () => !isLate || (wasSlow && hasNothingBound(gl)))
    },
  }
}

function hasNothingBound(gl: GL): boolean {
  return BINDINGS.every((name) => ownCalls(gl).getParameter(gl[name]) === null)
}
