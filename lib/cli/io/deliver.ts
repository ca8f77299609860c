// Hands a command's results over, and says what the files among them hold.

import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { metadataOf } from '../../files/speedscope/metadata.js'
import { complain, inform } from './console.js'

/** Takes each step whether or not the others can be, so that a full disk costs no verdict. Returns if all were. */
export async function deliverEach(...steps: (() => unknown)[]): Promise<boolean> {
  const problems: string[] = []
  for (const step of steps) {
    try {
      await step()
    } catch (error) {
      problems.push((error as Error).message)
    }
  }
  for (const problem of problems) complain(problem)
  return problems.length === 0
}

/** `what` names the output. `files` are the profiles in it, of which a user may not want to send all. */
export function informWritten(what: string, files: SpeedscopeFile[]): void {
  const keys = files.flatMap(({ profiles }) => profiles.flatMap((each) => metadataOf(each) ?? []))
  const hasPictures = keys.some(({ pictures }) => pictures?.page || pictures?.scopes.length)
  const hasSource = keys.some(
    ({ scene, causes = {} }) =>
      scene?.shaders.some(({ stages }) => stages.length > 0) ||
      Object.values(causes).some(({ differences }) => differences?.length),
  )
  const held = [hasPictures && 'pictures', hasSource && 'shader source'].filter(Boolean)
  const contents = ` It holds ${held.join(' and ')}, which --redact leaves out.`
  inform(`Wrote ${what}.${held.length > 0 ? contents : ''}`)
}
