// Loads a command's inputs as checked speedscope files.

import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { InputError } from '../../files/input-error.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { merge, type Source } from '../../files/speedscope/merge.js'
import { normalize } from '../../files/speedscope/normalize.js'
import { shareableFile } from '../../files/speedscope/shareable-file.js'
import { whyNotAProfile } from '../../files/speedscope/validate.js'
import { isSameFile } from '../../node/output/check-output.js'
import { inform, warn } from './console.js'
import { MAX_TOTAL_BYTES } from '../../node/output/file-limits.js'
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
  let totalBytes = 0
  const onSize = (bytes: number) => {
    totalBytes += bytes
    if (totalBytes <= MAX_TOTAL_BYTES) return
    throw new Error(
      `together the inputs are over the limit of ${MAX_TOTAL_BYTES / 1e6} MB (counted after inflation); give fewer at a time`,
    )
  }
  const sources: Source[] = []
  for await (const source of loadEach(patterns, outputPath, onSize)) sources.push(source)
  return sources
}

/** The same, one at a time, for a command that needn't hold them all. */
export async function* loadEach(
  patterns: string[],
  outputPath?: string,
  onSize?: (bytes: number) => void,
): AsyncGenerator<Source> {
  const inputs = (await findInputs(patterns)).filter(({ path, foundBy }) => {
    // Otherwise each rerun would swallow the previous result, and count everything twice.
    if (!foundBy || outputPath === undefined || !isSameFile(path, outputPath)) return true
    inform(`Skipped ${path}: it is the output. Name it to include it.`)
    return false
  })
  const ambiguous = sharedBasenames(inputs)
  const top = commonFolder(
    inputs.map(({ path }) => path).filter((path) => ambiguous.has(basename(path))),
  )
  let hasProfile = false
  for (const input of inputs) {
    const name = displayName(input.path)
    let file: SpeedscopeFile
    try {
      const json = await readJson(input.path, onSize)
      if (isBystander(input, json)) continue
      file = normalize(json, (message) => warn(`${name}: ${message}`))
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error
    }
    hasProfile = true
    // Earlier releases saved addresses as they were, and the first named a file for the page as it was typed.
    if (file.exporter?.startsWith('webgl-profiler@')) {
      if (file.name && isAbsolute(file.name)) file.name = basename(file.name)
      file = shareableFile(file)
    }
    const distinctName = isAbsolute(name) ? relative(top, name) : name
    yield { label: ambiguous.has(basename(name)) ? distinctName : basename(name), file }
  }
  if (!hasProfile) throw noProfilesIn(patterns)
}

function commonFolder(paths: string[]): string {
  let folder = dirname(resolve(paths[0] ?? '.'))
  for (const path of paths) {
    while (relative(folder, path).startsWith(`..${sep}`)) folder = dirname(folder)
  }
  return folder
}

/** The file names that more than one path ends in. */
function sharedBasenames(inputs: Input[]): Set<string> {
  const seen = new Set<string>()
  const shared = new Set<string>()
  for (const path of new Set(inputs.map((input) => input.path))) {
    if (seen.has(basename(path))) shared.add(basename(path))
    seen.add(basename(path))
  }
  return shared
}

/** The inputs as one file: unchanged if there is only one, and merged if there are more. */
export async function loadAsOne(patterns: string[], outputPath?: string): Promise<Source> {
  return asOne(await loadSources(patterns, outputPath))
}

export function asOne(sources: Source[]): Source {
  return sources.length === 1 ? sources[0] : { label: 'merged', file: merge(sources, { warn }) }
}
