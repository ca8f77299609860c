// The uniforms of a program, and how each type is set and sampled.

import type { GL } from '../../../core/timers/gl-context.js'
import { type Call, callOn } from './calls.js'

export interface Sampler {
  target: 'TEXTURE_2D' | 'TEXTURE_3D' | 'TEXTURE_CUBE_MAP' | 'TEXTURE_2D_ARRAY'
  texels: 'float' | 'int' | 'uint' | 'shadow'
}

/** An array has one for each element. */
export interface Uniform {
  name: string
  location: WebGLUniformLocation
  /** The call that takes its value as a list. */
  setter: string
  sampler: Sampler | undefined
}

const SETTERS: Record<number, string> = {
  0x1406: 'uniform1fv',
  0x8b50: 'uniform2fv',
  0x8b51: 'uniform3fv',
  0x8b52: 'uniform4fv',
  0x8b53: 'uniform2iv',
  0x8b54: 'uniform3iv',
  0x8b55: 'uniform4iv',
  // bvec2 to bvec4
  0x8b57: 'uniform2iv',
  0x8b58: 'uniform3iv',
  0x8b59: 'uniform4iv',
  0x1405: 'uniform1uiv',
  0x8dc6: 'uniform2uiv',
  0x8dc7: 'uniform3uiv',
  0x8dc8: 'uniform4uiv',
  0x8b5a: 'uniformMatrix2fv',
  0x8b5b: 'uniformMatrix3fv',
  0x8b5c: 'uniformMatrix4fv',
  0x8b65: 'uniformMatrix2x3fv',
  0x8b66: 'uniformMatrix2x4fv',
  0x8b67: 'uniformMatrix3x2fv',
  0x8b68: 'uniformMatrix3x4fv',
  0x8b69: 'uniformMatrix4x2fv',
  0x8b6a: 'uniformMatrix4x3fv',
}
/** For `int`, `bool` and samplers. */
const OTHER_SETTER = 'uniform1iv'

const SAMPLERS: Record<number, Sampler> = {
  0x8b5e: { target: 'TEXTURE_2D', texels: 'float' },
  0x8b5f: { target: 'TEXTURE_3D', texels: 'float' },
  0x8b60: { target: 'TEXTURE_CUBE_MAP', texels: 'float' },
  0x8dc1: { target: 'TEXTURE_2D_ARRAY', texels: 'float' },
  0x8b62: { target: 'TEXTURE_2D', texels: 'shadow' },
  0x8dc5: { target: 'TEXTURE_CUBE_MAP', texels: 'shadow' },
  0x8dc4: { target: 'TEXTURE_2D_ARRAY', texels: 'shadow' },
  0x8dca: { target: 'TEXTURE_2D', texels: 'int' },
  0x8dcb: { target: 'TEXTURE_3D', texels: 'int' },
  0x8dcc: { target: 'TEXTURE_CUBE_MAP', texels: 'int' },
  0x8dcf: { target: 'TEXTURE_2D_ARRAY', texels: 'int' },
  0x8dd2: { target: 'TEXTURE_2D', texels: 'uint' },
  0x8dd3: { target: 'TEXTURE_3D', texels: 'uint' },
  0x8dd4: { target: 'TEXTURE_CUBE_MAP', texels: 'uint' },
  0x8dd7: { target: 'TEXTURE_2D_ARRAY', texels: 'uint' },
}

export const TEXTURE_BINDINGS = {
  TEXTURE_2D: 0x8069,
  TEXTURE_3D: 0x806a,
  TEXTURE_CUBE_MAP: 0x8514,
  TEXTURE_2D_ARRAY: 0x8c1d,
}

/** Those outside blocks. */
export function activeUniforms(
  gl: WebGL2RenderingContext,
  program: WebGLProgram,
  onlySamplers: boolean = false,
): Uniform[] {
  const count = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS)
  return Array.from({ length: count }, (_, index) => gl.getActiveUniform(program, index)!)
    .filter(
      ({ name, type }) =>
        (!onlySamplers || type in SAMPLERS) && gl.getUniformLocation(program, name),
    )
    .flatMap(({ name, type, size }) =>
      Array.from({ length: size }, (_, element) => name.replace(/\[0\]$/, `[${element}]`)).map(
        (each) => ({
          name: each,
          location: gl.getUniformLocation(program, each)!,
          setter: SETTERS[type] ?? OTHER_SETTER,
          sampler: SAMPLERS[type],
        }),
      ),
    )
}

/** Of what `getUniform` gives. */
export function listOf(value: unknown): number[] {
  return typeof value === 'object' ? Array.from((value as []) ?? [], Number) : [Number(value)]
}

/** The call of the same type that takes a list. */
export function setterOf(call: string): string {
  return call.endsWith('v') ? call : `${call}v`
}

export function setUniform(
  gl: GL,
  program: WebGLProgram,
  location: WebGLUniformLocation | null,
  setter: string,
  values: number[],
): Call {
  const args = setter.includes('Matrix') ? [false, values] : [values]
  return { ...callOn(gl, setter, location, ...args), program }
}

/** Runs `work` with a texture unit active, and then makes the page's active again. */
export function onUnit<Result>(
  gl: WebGL2RenderingContext,
  unit: number,
  work: () => Result,
): Result {
  const active = gl.getParameter(gl.ACTIVE_TEXTURE)
  gl.activeTexture(gl.TEXTURE0 + unit)
  const result = work()
  gl.activeTexture(active)
  return result
}
