import type { GL } from '../timers/gl-context.js'

/** A label in the form that Spector.js reads. */
interface Labelled {
  __SPECTOR_Metadata?: { name?: string }
}

// None of these names may depend on the order of creation, which differs between runs.

/** A name from the program's shaders. Materials that differ only in uniforms share it. */
export function programName(gl: GL, program: WebGLProgram & Labelled): string {
  const label = program.__SPECTOR_Metadata?.name
  if (label) return label
  let text = (gl.getAttachedShaders(program) ?? [])
    .map((shader) => gl.getShaderSource(shader))
    .sort()
    .join('\n')
  const defined =
    /#define SHADER_NAME +(\S.*)/.exec(text) ?? /#define SHADER_TYPE +(\S.*)/.exec(text)
  // PixiJS numbers its names as it goes.
  if (defined) return defined[1].trim().replace(/-(vertex|fragment)(-\d+)?$/, '')
  // An app may detach its shaders once they are linked.
  for (let index = text ? 0 : gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index-- > 0;) {
    text += gl.getActiveUniform(program, index)?.name
  }
  let hash = 0
  for (let index = 0; index < text.length; index++)
    hash = (hash * 31 + text.charCodeAt(index)) % 1_679_609
  return `shader ${hash.toString(36)}`
}

/** A name for the framebuffer that is bound for drawing. */
export function targetName(gl: GL, framebuffer: WebGLFramebuffer & Labelled): string {
  const [, , width, height] = gl.getParameter(gl.VIEWPORT) ?? []
  const hasColour = gl.getFramebufferAttachmentParameter(
    gl.FRAMEBUFFER,
    gl.COLOR_ATTACHMENT0,
    gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
  )
  return (
    framebuffer.__SPECTOR_Metadata?.name || `${hasColour ? '' : 'depth '}target ${width}×${height}`
  )
}
