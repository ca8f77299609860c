// Reads one input, compressed or not, into JSON, and says plainly why if it can't.

import { createReadStream, readFileSync, statSync } from 'node:fs'
import { unzipSync } from 'node:zlib'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { InputError } from '../../files/input-error.js'
import {
  MAX_FILE_BYTES,
  OVER_MAX_FILE_BYTES,
  whyTooManyContainers,
} from '../../node/output/file-limits.js'
import { systemReason } from '../../node/output/system-error.js'
import { STANDARD_STREAM } from '../../node/output/check-output.js'

export function displayName(path: string): string {
  return path === STANDARD_STREAM ? 'stdin' : path
}

/**
 * Throws an `InputError` if the content is at fault, and a plain error if it couldn't be read.
 * `onSize` is notified the inflated size before the work of parsing, and may throw to prevent that.
 */
export async function readJson(path: string, onSize?: (bytes: number) => void): Promise<unknown> {
  let bytes: Buffer
  try {
    bytes = inflate(await readBytes(path))
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new Error(`${displayName(path)}: ${systemReason(error)}`, { cause: error })
  }
  onSize?.(bytes.length)
  // The Encoding Standard's "decode": UTF-8, unless a byte order mark says otherwise.
  const text = legacyHookDecode(bytes, 'utf-8')
  const tooMany = whyTooManyContainers(text)
  if (tooMany) throw new Error(`${displayName(path)}: ${tooMany}`)
  return parse(text)
}

async function readBytes(path: string): Promise<Buffer> {
  const stats = path === STANDARD_STREAM ? null : statSync(path)
  if (stats?.isFile()) {
    if (stats.size > MAX_FILE_BYTES) throw new Error(OVER_MAX_FILE_BYTES)
    return readFileSync(path)
  }
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stats ? createReadStream(path) : process.stdin) {
    size += chunk.length
    if (size > MAX_FILE_BYTES) throw new Error(OVER_MAX_FILE_BYTES)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function inflate(bytes: Buffer): Buffer {
  const header = bytes.length < 2 ? 0 : bytes.readUInt16BE()
  const isGzip = header === 0x1f8b
  const isZlib = bytes[0] === 0x78 && header % 31 === 0
  if (!isGzip && !isZlib) return bytes
  try {
    return unzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES, chunkSize: 1 << 20 })
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    if (code === 'ERR_BUFFER_TOO_LARGE') throw new Error(OVER_MAX_FILE_BYTES, { cause: error })
    throw new InputError(
      `the compressed data is ${code === 'Z_BUF_ERROR' ? 'cut off' : `damaged (${message})`}`,
    )
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    const content = text.trim()
    if (content === '') throw new InputError('the file is empty')
    if (!/^[{[]/.test(content)) {
      throw new InputError(
        `not a speedscope file: it is not JSON, and starts "${content.slice(0, 20)}"`,
      )
    }
    const { message } = error as SyntaxError
    const position = Number(/position (\d+)/.exec(message)?.[1])
    if (/end of JSON/.test(message) || position >= text.trimEnd().length) {
      throw new InputError(
        `the file is cut off: the JSON stops short after ${text.length} characters`,
      )
    }
    const isWide = text.includes('\0')
    throw new InputError(
      `the JSON is damaged${isWide ? ', or is UTF-16 without a byte order mark' : ''}: ${message}`,
    )
  }
}
