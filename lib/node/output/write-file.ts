// Writes a file whole, or throws and writes nothing.

import { gzipSync } from 'node:zlib'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { OVER_MAX_FILE_BYTES, whyTooLarge } from './file-limits.js'
import { replaceFile } from './replace-file.js'
import { systemReason } from './system-error.js'

/** A name that ends in .gz is compressed. With `oldPath`, the file that it replaces goes there. */
export function writeFile(path: string, chunks: Iterable<string | Buffer>, oldPath?: string): void {
  try {
    replaceFile(path, path.endsWith('.gz') ? [compress(chunks)] : chunks, oldPath)
  } catch (error) {
    throw new Error(`can't write ${path}: ${systemReason(error)}`, { cause: error })
  }
}

/** Throws for a profile that we couldn't read again. */
export function profileText(file: SpeedscopeFile): string {
  const text = serialize(file)
  const tooLarge = whyTooLarge(text)
  if (!tooLarge) return text
  throw new Error(
    `the result would be ${tooLarge}, so it couldn't be read again; save fewer files or frames in one`,
  )
}

export function serialize(file: SpeedscopeFile): string {
  try {
    return JSON.stringify(file)
  } catch (error) {
    throw new Error(`the result would be ${OVER_MAX_FILE_BYTES}, or is nested too deeply to save`, {
      cause: error,
    })
  }
}

function compress(chunks: Iterable<string | Buffer>): Buffer {
  return gzipSync(Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk))))
}
