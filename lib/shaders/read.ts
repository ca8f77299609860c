// Reads a shader of either language.

import type { FrameShader } from '../model/edits.js'
import type { Job } from '../model/job.js'
import { MAX_SPLIT_CHARACTERS } from '../model/shader-split.js'
import { readGlsl } from './glsl/read.js'
import { type Program, UnreadShader } from './program.js'
import { readWgsl } from './wgsl/read.js'

/** Throws an `UnreadShader` if it can't be. */
export function* readShader(shader: Omit<FrameShader, 'keys'>): Job<Program> {
  if (shader.source.length > MAX_SPLIT_CHARACTERS)
    throw new UnreadShader(`it has over ${MAX_SPLIT_CHARACTERS.toLocaleString('en-US')} characters`)
  try {
    return shader.entryPoint ? readWgsl(shader, shader.entryPoint) : yield* readGlsl(shader)
  } catch (error) {
    // A parser's own words would quote the source.
    throw error instanceof UnreadShader
      ? error
      : new UnreadShader("it couldn't be parsed", { cause: error })
  }
}
