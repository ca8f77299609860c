// How the lines of a shader's listing are numbered.

import { type WrittenLines, writtenLine } from '../model/shader-split.js'

/** The user's number for a line of the compiled text, if any of that is theirs. An engine's lines then have none. */
export function shownLine(written: WrittenLines[] | undefined, line: number): number | undefined {
  return written?.length ? writtenLine(written, line)?.line : line
}

/** To follow a listing's title. */
export function numberingWords(written: WrittenLines[] = []): string {
  const files = [...new Set(written.map(({ file }) => file))]
  return files.length > 0 ? `, with the line numbers of ${files.join(', ')}` : ''
}
