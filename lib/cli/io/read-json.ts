import { isUtf8 } from 'node:buffer'
import { createReadStream, readFileSync, statSync } from 'node:fs'
import { unzipSync } from 'node:zlib'
import { InputError } from '../../formats/input-error.js'
import { STANDARD_STREAM } from './find-inputs.js'
import { systemReason } from './system-error.js'

const MAX_INPUT_BYTES = 400_000_000
const TOO_LARGE = 'over the limit of 400 MB (counted after inflation)'

export function displayName(path: string): string {
  return path === STANDARD_STREAM ? 'stdin' : path
}

/** Throws an `InputError` if the content is at fault, and a plain error if it couldn't be read. */
export async function readJson(path: string, warn: (message: string) => void): Promise<unknown> {
  let bytes: Buffer
  try {
    bytes = inflate(await readBytes(path))
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new Error(`${displayName(path)}: ${systemReason(error)}`, { cause: error })
  }
  return parse(decode(bytes, warn))
}

async function readBytes(path: string): Promise<Buffer> {
  const stats = path === STANDARD_STREAM ? null : statSync(path)
  if (stats?.isFile()) {
    if (stats.size > MAX_INPUT_BYTES) throw new Error(TOO_LARGE)
    return readFileSync(path)
  }
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stats ? createReadStream(path) : process.stdin) {
    size += chunk.length
    if (size > MAX_INPUT_BYTES) throw new Error(TOO_LARGE)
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
    return unzipSync(bytes, { maxOutputLength: MAX_INPUT_BYTES, chunkSize: 1 << 20 })
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    if (code === 'ERR_BUFFER_TOO_LARGE') throw new Error(TOO_LARGE, { cause: error })
    throw new InputError(
      `the compressed data is ${code === 'Z_BUF_ERROR' ? 'cut off' : `damaged (${message})`}`,
    )
  }
}

function decode(bytes: Buffer, warn: (message: string) => void): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes)
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes)
  if (/^(\0\{|\{\0)/.test(bytes.toString('latin1', 0, 2))) {
    throw new InputError(
      "it is UTF-16 without a byte order mark, which speedscope can't read; save it as UTF-8",
    )
  }
  if (!isUtf8(bytes)) warn('some bytes are not UTF-8, so names may show replacement characters')
  return new TextDecoder().decode(bytes)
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
    throw new InputError(`the JSON is damaged: ${message}`)
  }
}
