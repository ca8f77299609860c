// Finds the commonest reasons for a rejected draw in the context's state. The browser logs only a
// context's first 32 errors, and doesn't say which draw each is about.

import type { GlState } from '../webgl/state/gl-state.js'
import type { Diagnosis } from '../../model/failed-draws.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import { activeUniforms, onUnit, TEXTURE_BINDINGS } from '../replay/webgl/uniforms.js'

type GL2 = WebGL2RenderingContext

/** Call straight after the draw. It waits for the GPU. */
export function diagnose(context: GlState, call: string, error: string): Diagnosis | undefined {
  const gl = ownCalls(context.gl as GL2)
  if (error === 'INVALID_FRAMEBUFFER_OPERATION') {
    const status = gl.checkFramebufferStatus(gl.FRAMEBUFFER)
    const name = context.constants.nameOf(status, /^FRAMEBUFFER_/)
    return { kind: 'framebuffer', words: `the framebuffer is incomplete (${name})` }
  }
  if (error !== 'INVALID_OPERATION') return undefined
  const program: WebGLProgram | null = gl.getParameter(gl.CURRENT_PROGRAM)
  if (!program || !gl.getProgramParameter(program, gl.LINK_STATUS)) {
    return { kind: 'program', words: 'no program that has linked is in use' }
  }
  if (call.includes('Elements') && !gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING)) {
    return { kind: 'indices', words: 'no element array buffer is bound' }
  }
  return findUnboundAttribute(gl) ?? findSamplerFault(gl, context, program)
}

function findUnboundAttribute(gl: GL2): Diagnosis | undefined {
  const count = gl.getParameter(gl.MAX_VERTEX_ATTRIBS)
  for (let index = 0; index < count; index++) {
    const isEnabled = gl.getVertexAttrib(index, gl.VERTEX_ATTRIB_ARRAY_ENABLED)
    if (isEnabled && !gl.getVertexAttrib(index, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)) {
      return { kind: 'attribute', words: `attribute ${index} is enabled, and has no buffer` }
    }
  }
  return undefined
}

function findSamplerFault(
  gl: GL2,
  { bindings, surfaces }: GlState,
  program: WebGLProgram,
): Diagnosis | undefined {
  const attachments = bindings.framebuffer && surfaces.attachmentsOf(bindings.framebuffer)
  const drawnTo = [...(attachments?.values() ?? [])]
  const samplersByUnit = new Map<number, object>()
  for (const { name, sampler } of activeUniforms(gl, program)) {
    if (!sampler) continue
    const unit = gl.getUniform(program, gl.getUniformLocation(program, name)!)
    if ((samplersByUnit.get(unit) ?? sampler) !== sampler) {
      return { kind: 'samplers', words: `samplers of two types use texture unit ${unit}` }
    }
    samplersByUnit.set(unit, sampler)
    const texture = onUnit(gl, unit, () => gl.getParameter(TEXTURE_BINDINGS[sampler.target]))
    if (texture && drawnTo.includes(surfaces.surfaceOf(texture))) {
      return { kind: 'feedback', words: `it samples the texture that it draws to, on unit ${unit}` }
    }
  }
  return undefined
}
