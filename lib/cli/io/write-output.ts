// Writes a command's result to where `-o` points: a file, a compressed file, or stdout.

import { basename } from 'node:path'
import { gzipSync } from 'node:zlib'
import { replaceFile } from '../../node/replace-file.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { whyNameMisleads } from '../../files/speedscope/validate.js'
import { warn } from './console.js'
import { whyTooLarge } from './file-limits.js'
import { STANDARD_STREAM } from './find-inputs.js'
import { serialize } from './load.js'
import { inBatches, streamToStdout, writeStdout } from './stdout.js'
import { systemReason } from './system-error.js'

/** Writes the whole file, or throws and writes nothing. A name that ends in .gz is compressed. */
export function writeOutput(path: string, content: string | Buffer, oldPath?: string): void {
  if (path === STANDARD_STREAM) writeStdout(content)
  else writeFile(path, [content], oldPath)
}

/** The same, for text that is too large to be joined first. */
export async function writeOutputInPieces(path: string, pieces: Iterable<string>): Promise<void> {
  if (path === STANDARD_STREAM) await streamToStdout(pieces)
  else writeFile(path, inBatches(pieces))
}

/** Refuses to write a profile that we couldn't read again. With `oldPath`, the one that it replaces goes there. */
export function writeProfile(path: string, file: SpeedscopeFile, oldPath?: string): void {
  const text = serialize(file)
  const tooLarge = whyTooLarge(text)
  if (tooLarge) {
    throw new Error(
      `the result would be ${tooLarge}, so it couldn't be read again; save fewer files or frames in one`,
    )
  }
  writeOutput(path, text, oldPath)
  const misleads = whyNameMisleads(basename(path))
  if (misleads) warn(`${path}: ${misleads}`)
}

function writeFile(path: string, chunks: Iterable<string | Buffer>, oldPath?: string): void {
  try {
    replaceFile(path, path.endsWith('.gz') ? [compress(chunks)] : chunks, oldPath)
  } catch (error) {
    throw new Error(`can't write ${path}: ${systemReason(error)}`, { cause: error })
  }
}

function compress(chunks: Iterable<string | Buffer>): Buffer {
  return gzipSync(Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk))))
}
