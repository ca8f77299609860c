import { statSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { gzipSync } from 'node:zlib'
import writeFileAtomic from 'write-file-atomic'
import type { SpeedscopeFile } from '../../formats/speedscope/file.js'
import { whyNameMisleads } from '../../formats/speedscope/validate.js'
import { warn } from './console.js'
import { STANDARD_STREAM } from './find-inputs.js'
import { serialize } from './load.js'
import { systemReason } from './system-error.js'

/** Writes the whole file or nothing. A name that ends in .gz is compressed. */
export function writeOutput(path: string, content: string | Buffer): void {
  if (path === STANDARD_STREAM) {
    process.stdout.write(content)
    return
  }
  const bytes = path.endsWith('.gz') ? gzipSync(content) : content
  try {
    // Renaming over a pipe or a device would replace it.
    const isSpecial = statSync(path, { throwIfNoEntry: false })?.isFile() === false
    if (isSpecial) writeFileSync(path, bytes)
    else writeFileAtomic.sync(path, bytes)
  } catch (error) {
    throw new Error(`can't write ${path}: ${systemReason(error)}`, { cause: error })
  }
}

export function writeProfile(path: string, file: SpeedscopeFile): void {
  writeOutput(path, serialize(file))
  const misleads = whyNameMisleads(basename(path))
  if (misleads) warn(`${path}: ${misleads}`)
}
