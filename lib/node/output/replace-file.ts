// Writes a file whole or not at all, by filling a temporary file beside it and renaming that.
// write-file-atomic does the same, but takes a write that a full disk cut short for a whole one.

import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs'
import { dirname, join, resolve } from 'node:path'

const PERMISSION_BITS = 0o7777
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

type Chunks = Iterable<string | Buffer>

/** Follows links, and keeps an existing file's mode and owner. With `oldPath`, that file goes there. */
export function replaceFile(path: string, chunks: Chunks, oldPath?: string): void {
  const existing = statSync(path, { throwIfNoEntry: false })
  if (existing && !existing.isFile()) {
    // Renaming over a pipe or a device would replace it.
    withOpenFile(path, 'w', (descriptor) => writeAll(descriptor, chunks))
    return
  }
  const target = followLinks(path)
  const temporary = join(dirname(target), `.webgl-profiler-${crypto.randomUUID()}.tmp`)
  // While a signal has a listener, it can't end the process with the temporary file still there.
  const carryOn = () => {}
  for (const signal of ENDING_SIGNALS) process.on(signal, carryOn)
  try {
    withOpenFile(temporary, 'wx', (descriptor) => {
      if (existing) copyAccess(existing, descriptor)
      writeAll(descriptor, chunks)
      // Some file systems find out only now that they have no room.
      fsyncSync(descriptor)
    })
    // Only now, so that a write that fails leaves both as they were. A link may lead to another disk.
    if (existing && oldPath && target === path) renameSync(path, oldPath)
    else if (existing && oldPath) replaceFile(oldPath, [readFileSync(path)])
    renameSync(temporary, target)
  } finally {
    rmSync(temporary, { force: true })
    for (const signal of ENDING_SIGNALS) process.off(signal, carryOn)
  }
}

function withOpenFile(path: string, flags: string, work: (descriptor: number) => void): void {
  const descriptor = openSync(path, flags)
  try {
    work(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Unlike `writeSync`, `writeFileSync` goes on after a short write, and so meets the error. */
function writeAll(descriptor: number, chunks: Chunks): void {
  for (const chunk of chunks) writeFileSync(descriptor, chunk)
}

/** Unlike `realpath`, also follows a link to a file that doesn't exist yet. */
export function followLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)))
}

function copyAccess({ uid, gid, mode }: Stats, descriptor: number): void {
  for (const copy of [
    () => fchownSync(descriptor, uid, gid),
    () => fchmodSync(descriptor, mode & PERMISSION_BITS),
  ]) {
    try {
      copy()
    } catch {
      // Only root may give a file away, and some file systems have neither owners nor modes.
    }
  }
}
