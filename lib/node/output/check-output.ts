// Refuses an output that can't be written, or would destroy something, before any work is done.

import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { constants as zlib, gunzipSync } from 'node:zlib'
import { followLinks } from './replace-file.js'
import { systemReason } from './system-error.js'

export const STANDARD_STREAM = '-'
const HEAD_BYTES = 16_384
/** How each kind of file that we write can be known by its beginning. */
const MARKS = {
  profile: /^\W*\{[^]*speedscope\.app\/file-format-schema/,
  report: /^<!doctype html>[^]*script-src 'sha256-[^]* · webgl-profiler<\/title>/,
}

export type OutputKind = keyof typeof MARKS

/**
 * An output replaces only an empty file, or one of its own kind. Which files a page or a module will
 * load can't be known, least of all behind a server. `others` are the inputs that can, and the other output.
 */
export function checkOutput(
  option: string,
  path: string,
  kind: OutputKind,
  others: (string | undefined)[],
): void {
  if (path === STANDARD_STREAM) return
  assertDistinct(option, path, others)
  assertWritable(path)
  if (!hasContent(path) || kindOf(path) === kind) return
  throw new Error(
    `${option} ${path} would overwrite a file that is not a ${kind}. Choose another name, or remove it first`,
  )
}

/** For an output in another format, which may replace any other file. */
export function assertNoProfile(path: string, inputs: string[]): void {
  if (path === STANDARD_STREAM) return
  assertDistinct('-o', path, inputs)
  if (kindOf(path) !== 'profile') return
  throw new Error(`-o ${path} would overwrite a profile. Choose another name, or remove it first`)
}

function assertDistinct(option: string, path: string, others: (string | undefined)[]): void {
  // A device or a pipe holds nothing that could be overwritten.
  if (isDeviceOrPipe(path)) return
  const taken = others.find((other) => other !== undefined && isSameFile(path, other))
  if (taken !== undefined) throw new Error(`${option} ${path} would overwrite ${taken}`)
}

/** Undefined if it is neither, or there is no such file. */
function kindOf(path: string): OutputKind | undefined {
  if (!hasContent(path)) return undefined
  if (/\.speedscope\.json(\.gz)?$/i.test(realpathSync(path))) return 'profile'
  const head = headOf(path)
  return (['profile', 'report'] as const).find((kind) => MARKS[kind].test(head))
}

/** Also through links, and for a file that is yet to be written. */
export function isSameFile(first: string, second: string): boolean {
  return identityOf(first) === identityOf(second)
}

function identityOf(path: string): string {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
    if (stats) return `${stats.dev} ${stats.ino}`
    const target = followLinks(path)
    return join(realpathSync(dirname(target)), basename(target))
  } catch {
    return resolve(path)
  }
}

function assertWritable(path: string): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false })
    // A file is replaced through its folder. A pipe or a device is written to as it is.
    accessSync(existing && !existing.isFile() ? path : dirname(followLinks(path)), constants.W_OK)
    if (!existing?.isDirectory()) return
  } catch (error) {
    throw new Error(`can't write ${path}: ${systemReason(error)}`, { cause: error })
  }
  throw new Error(`can't write ${path}: it is a folder`)
}

function isDeviceOrPipe(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined
  return stats !== undefined && !stats.isFile() && !stats.isDirectory()
}

function hasContent(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false })
  return stats !== undefined && stats.isFile() && stats.size > 0
}

/** Empty if it can't be read. */
function headOf(path: string): string {
  let descriptor: number | undefined
  try {
    descriptor = openSync(path, 'r')
    const buffer = Buffer.alloc(HEAD_BYTES)
    const head = buffer.subarray(0, readSync(descriptor, buffer))
    return String(
      path.endsWith('.gz') ? gunzipSync(head, { finishFlush: zlib.Z_SYNC_FLUSH }) : head,
    )
  } catch {
    return ''
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}
