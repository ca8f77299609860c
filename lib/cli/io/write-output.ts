// Writes a command's result to where `-o` points: a file, or stdout.

import { basename } from 'node:path'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { whyNameMisleads } from '../../files/speedscope/validate.js'
import { STANDARD_STREAM } from '../../node/output/check-output.js'
import { profileText, writeFile } from '../../node/output/write-file.js'
import { warn } from './console.js'
import { inBatches, streamToStdout, writeStdout } from './stdout.js'

/** With `oldPath`, the file that it replaces goes there. */
export function writeOutput(path: string, content: string | Buffer, oldPath?: string): void {
  if (path === STANDARD_STREAM) writeStdout(content)
  else writeFile(path, [content], oldPath)
}

/** The same, for text that is too large to be joined first. */
export async function writeOutputInPieces(path: string, pieces: Iterable<string>): Promise<void> {
  if (path === STANDARD_STREAM) await streamToStdout(pieces)
  else writeFile(path, inBatches(pieces))
}

export function writeProfile(path: string, file: SpeedscopeFile, oldPath?: string): void {
  writeOutput(path, profileText(file), oldPath)
  const misleads = whyNameMisleads(basename(path))
  if (misleads) warn(`${path}: ${misleads}`)
}
