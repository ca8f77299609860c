// Writes results to standard output, and fails if any part of them doesn't arrive.

import { once } from 'node:events'
import { fstatSync, writeFileSync } from 'node:fs'
import { systemReason } from '../../node/output/system-error.js'

const STDOUT = 1
const BATCH_CHARACTERS = 1 << 16

export function stdoutError(cause: unknown): Error {
  return new Error(`can't write to stdout: ${systemReason(cause)}`, { cause })
}

/** Throws if stdout is a file or device that can't take it all. A pipe fails later, by an event. */
export function writeStdout(content: string | Buffer): void {
  const stats = fstatSync(STDOUT)
  const isStream = stats.isFIFO() || stats.isSocket() || process.stdout.isTTY
  try {
    if (isStream) process.stdout.write(content)
    // Here `process.stdout` makes one write, and ignores that a full disk cut it short.
    else writeFileSync(STDOUT, content)
  } catch (error) {
    throw stdoutError(error)
  }
}

/** For output that may be huge: waits for a slow reader, instead of queueing it all in memory. */
export async function streamToStdout(pieces: Iterable<string>): Promise<void> {
  for (const batch of inBatches(pieces)) {
    writeStdout(batch)
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain')
  }
}

/** Joins small pieces of text, so that each doesn't cost a system call. */
export function* inBatches(pieces: Iterable<string>): Generator<string> {
  let batch = ''
  for (const piece of pieces) {
    batch += piece
    if (batch.length < BATCH_CHARACTERS) continue
    yield batch
    batch = ''
  }
  yield batch
}
