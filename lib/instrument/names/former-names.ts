// The names that the first release made up. Baselines and budgets have them, so they must never change.

import type { Stages } from '../../intercept/gl-programs.js'
import type { GL } from '../../timers/gl-context.js'

const HASHES = 1_679_609

/** PixiJS numbers its names as it goes. */
export function definedName(stages: Stages, macro: string): string | undefined {
  const defined = new RegExp(`#define ${macro} +(\\S.*)`).exec(joined(stages))
  return defined?.[1].trim().replace(/-(vertex|fragment)(-\d+)?$/, '')
}

export function formerProgramName(gl: GL, program: WebGLProgram, linked: Stages): string {
  // It read the text at the first draw, and so had none if the shaders had been detached.
  const stages = gl.getAttachedShaders(program)?.length ? linked : []
  const defined = definedName(stages, 'SHADER_NAME') ?? definedName(stages, 'SHADER_TYPE')
  if (defined) return defined
  const text = joined(stages) || activeUniforms(gl, program).reverse().join('')
  let hash = 0
  for (let index = 0; index < text.length; index++) {
    hash = (hash * 31 + text.charCodeAt(index)) % HASHES
  }
  return `shader ${hash.toString(36)}`
}

/** Of the framebuffer that is bound for drawing. */
export function formerTargetName(gl: GL): string {
  const [, , width, height] = gl.getParameter(gl.VIEWPORT) ?? []
  return `target ${width}×${height}`
}

export function activeUniforms(gl: GL, program: WebGLProgram): string[] {
  const length = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) ?? 0
  return Array.from({ length }, (_, index) => gl.getActiveUniform(program, index)?.name ?? '')
}

function joined(stages: Stages): string {
  return stages
    .map(({ source }) => source)
    .sort()
    .join('\n')
}
