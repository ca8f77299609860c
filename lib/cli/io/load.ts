import { basename, resolve } from 'node:path'
import { InputError } from '../../formats/input-error.js'
import type { SpeedscopeFile } from '../../formats/speedscope/file.js'
import { merge, type Source } from '../../formats/speedscope/merge.js'
import { normalize } from '../../formats/speedscope/normalize.js'
import { whyNotAProfile } from '../../formats/speedscope/validate.js'
import { inform, warn } from './console.js'
import { findInputs, type Input } from './find-inputs.js'
import { displayName, readJson } from './read-json.js'

/** A folder may hold other JSON beside its profiles. That is passed over, with a word. */
export function isBystander({ path, foundBy }: Input, json: unknown): boolean {
  if (foundBy !== 'folder' || path.includes('.speedscope.') || !whyNotAProfile(json)) return false
  inform(`Skipped ${path}: not a speedscope file.`)
  return true
}

export function noProfilesIn(patterns: string[]): Error {
  return new Error(`no speedscope file in ${patterns.join(', ')}`)
}

/** Reads every input, or throws naming the first bad one. */
export async function loadSources(patterns: string[], outputPath?: string): Promise<Source[]> {
  const inputs = (await findInputs(patterns)).filter(({ path, foundBy }) => {
    // Otherwise each rerun would swallow the previous result, and count everything twice.
    if (!foundBy || outputPath === undefined || resolve(path) !== resolve(outputPath)) return true
    inform(`Skipped ${path}: it is the output. Name it to include it.`)
    return false
  })
  const sources: Source[] = []
  for (const input of inputs) {
    const name = displayName(input.path)
    const warnOfFile = (message: string) => warn(`${name}: ${message}`)
    try {
      const json = await readJson(input.path, warnOfFile)
      if (isBystander(input, json)) continue
      const isAmbiguous = inputs.some(
        ({ path }) => path !== name && basename(path) === basename(name),
      )
      sources.push({
        label: isAmbiguous ? name : basename(name),
        file: normalize(json, warnOfFile),
      })
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error
    }
  }
  if (sources.length === 0) throw noProfilesIn(patterns)
  return sources
}

/** The inputs as one file: unchanged if there is only one, and merged if there are more. */
export async function loadAsOne(patterns: string[], outputPath?: string): Promise<Source> {
  const sources = await loadSources(patterns, outputPath)
  return sources.length === 1 ? sources[0] : { label: 'merged', file: merge(sources, { warn }) }
}

export function serialize(file: SpeedscopeFile): string {
  try {
    return JSON.stringify(file)
  } catch (error) {
    throw new Error('the result is too large or too deeply nested to save as one file', {
      cause: error,
    })
  }
}
