// A page may have taken an extension that we must watch before we attached. WebGL has no way to ask which
// are on, and getting one turns it on, so each is detected by something that works only if it is.

import { indexedIfOn, isExtensionOn } from '../../../core/timers/error-flags.js'
import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'

const VERTEX_ATTRIB_ARRAY_DIVISOR = 0x88fe

const TESTS: Record<string, (gl: GL) => boolean> = {
  WEBGL_multi_draw: (gl) => compilesWith(gl, 'GL_ANGLE_multi_draw'),
  OVR_multiview2: (gl) => compilesWith(gl, 'GL_OVR_multiview2', '#version 300 es\n'),
  ANGLE_instanced_arrays: (gl) =>
    isExtensionOn(gl, () => gl.getVertexAttrib(0, VERTEX_ATTRIB_ARRAY_DIVISOR)),
}

/**
 * A copy or a proxy may take any error for the page's, so the tests are made on `real`, the context
 * behind it. If that is unknown, the extensions are simply taken.
 */
export function findEarlierExtensions(context: GL, real: GL | undefined): object[] {
  const gl = ownCalls(context, context === real)
  const isOn = (name: string) => !real || TESTS[name](ownCalls(real, true))
  return (gl.getSupportedExtensions() ?? [])
    .filter((name) => Object.hasOwn(TESTS, name) && isOn(name))
    .flatMap((name) => gl.getExtension(name) ?? [])
}

function compilesWith(gl: GL, extension: string, header: string = ''): boolean {
  const shader = gl.createShader(gl.VERTEX_SHADER)!
  gl.shaderSource(shader, `${header}#extension ${extension} : require\nvoid main() {}`)
  gl.compileShader(shader)
  const isCompiled = gl.getShaderParameter(shader, gl.COMPILE_STATUS)
  gl.deleteShader(shader)
  return isCompiled
}

/** Those that only set state, and so matter only to a replay. */
export function findStateExtensions(context: GL): object[] {
  const gl = ownCalls(context)
  if ('readBuffer' in gl) return [indexedIfOn(gl) ?? []].flat()
  const parameters = { OES_vertex_array_object: 0x85b5, WEBGL_draw_buffers: 0x8824 }
  return Object.entries(parameters).flatMap(([name, parameter]) =>
    isExtensionOn(gl, () => gl.getParameter(parameter)) ? gl.getExtension(name) : [],
  )
}
