// How lines of code, targets and canvases are written in text.

import type { CanvasSize, Target } from '../model/scope-info.js'
import type { CodeLine, Stack } from '../model/stack.js'
import { printable, shortened } from './terminal-text.js'

const MAX_FILE_CHARACTERS = 48
const MAX_NODE_CHARACTERS = 64
/** A line this long is minified, and its number alone finds nothing. */
const MINIFIED_COLUMN = 200

/** `file:line`, short enough to share a line with other things. */
export function formatCodeLine({ file, line, column }: CodeLine): string {
  return `${shortFile(file)}:${line}${column > MINIFIED_COLUMN ? `:${column}` : ''}`
}

/** A line for each frame, as under an error's message. */
export function stackLines(stack: Stack): string[] {
  return stack.map(({ function: name, file, line, column }) => {
    const place = `${shortFile(file)}:${line}:${column}`
    return `  at ${name ? `${name} (${place})` : place}`
  })
}

/** As `formatCodeLine`, without the folders. */
export function formatFileLine(line: CodeLine): string {
  return formatCodeLine({ ...line, file: line.file.split('/').at(-1)! })
}

export interface Lines {
  stack: Stack | null
  madeAt?: Stack | null
  loadedFrom?: string | null
  shaderAt: CodeLine | null
}

/**
 * A scope's lines, the one to edit first. Its call, which `callWords` introduce, is left out if it
 * is known where it was made: under an engine, all scopes have the same.
 */
export function lineWords(
  { stack, madeAt, loadedFrom, shaderAt }: Lines,
  others: Lines[],
  callWords: string,
  format: (line: CodeLine) => string = formatCodeLine,
): string[] {
  const shown = madeAt ?? stack
  const rivals = others.flatMap((other) => [(madeAt ? other.madeAt : other.stack) ?? []])
  const [line, caller] = shown ? informativeLines(shown, rivals, format) : []
  const verb = madeAt ? (loadedFrom ? 'loaded' : 'made') : callWords
  const own = [
    line && `${verb} at ${line}`,
    caller && `called from ${caller}`,
    loadedFrom && `from ${printable(shortened(loadedFrom, MAX_NODE_CHARACTERS))}`,
  ]
  const shader = shaderAt && `shader at ${format(shaderAt)}`
  return (madeAt ? [...own, shader] : [shader, ...own]).filter((word) => typeof word === 'string')
}

/** Its innermost line. Where that draws for `others` too, also the caller that distinguishes them. */
function informativeLines(
  stack: Stack,
  others: Stack[],
  format: (line: CodeLine) => string,
): [line: string, caller?: string] {
  const isSame = (a: CodeLine, b: CodeLine) =>
    a.file === b.file && a.line === b.line && a.column === b.column
  const depth = others.reduce((deepest, other) => {
    const parting = stack.findIndex((frame, index) => other[index] && !isSame(frame, other[index]))
    return Math.max(deepest, parting)
  }, 0)
  const [innermost, caller] = [format(stack[0]), format(stack[depth])]
  return caller === innermost ? [innermost] : [innermost, caller]
}

/** A library's file starts at its package, and a long path loses its first folders. */
function shortFile(file: string): string {
  const path = file.split('node_modules/').at(-1)!
  if (path.length <= MAX_FILE_CHARACTERS) return path
  const end = path.slice(1 - MAX_FILE_CHARACTERS)
  const name = end.slice(Math.max(end.lastIndexOf('/'), 0))
  const [start] = /^(@[^/]*\/)?[^/]*\//.exec(path) ?? ['']
  const keepsPackage = path !== file && start.length + name.length < MAX_FILE_CHARACTERS
  return keepsPackage ? `${start}…${name}` : `…${end.slice(Math.max(end.indexOf('/'), 0))}`
}

export function formatTarget({ width, height, formats, samples }: Target): string {
  const multisampling = samples !== null && samples > 1 ? `, ${samples} samples` : ''
  return `${width}×${height} ${formats.join(' + ')}`.trimEnd() + multisampling
}

export function formatCanvas({ width, height, pixelRatio }: CanvasSize): string {
  const ratio = pixelRatio === null ? '' : `, pixel ratio ${Number(pixelRatio.toFixed(2))}`
  return `${width}×${height} pixels${ratio}`
}
