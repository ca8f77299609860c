// Prints a result as indented JSON, in pieces, as the whole may be longer than a string can be.

import { printable } from '../../views/terminal-text.js'
import { streamToStdout } from './stdout.js'

/** A report's scopes, which are the longest list, lie this deep. */
const LEVELS_IN_PIECES = 4

/** Prints what `JSON.stringify(value, null, 2)` would give. */
export async function printLargeJson(value: object): Promise<void> {
  await streamToStdout(piecesOf(value, '\n', LEVELS_IN_PIECES))
  await streamToStdout(['\n'])
}

/** JSON leaves C1 controls and direction marks bare; as escapes they parse to the same values. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(/[\u007f-\uffff]+/g, printable)
}

/** `newline` starts a line at the indentation of `value`. */
function* piecesOf(value: unknown, newline: string, levels: number): Generator<string> {
  const canSplit = levels > 0 && typeof value === 'object' && value !== null
  const entries = canSplit ? Object.entries(value).filter(([, item]) => item !== undefined) : []
  if (entries.length === 0) {
    yield printableJson(value).replaceAll('\n', newline)
    return
  }
  const isList = Array.isArray(value)
  let separator = isList ? '[' : '{'
  for (const [key, item] of entries) {
    yield `${separator}${newline}  ${isList ? '' : `${printableJson(key)}: `}`
    yield* piecesOf(item, `${newline}  `, levels - 1)
    separator = ','
  }
  yield newline + (isList ? ']' : '}')
}
