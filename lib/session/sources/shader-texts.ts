// Picks out of one of the user's files the texts that may be shaders, or parts of one.

import type { CodeLine } from '../../model/stack.js'
import { HOLE, LineIndex, scanText, unescaped, type Literal } from './script-text.js'
import type { SourceFile } from './source-file.js'

export const SHADER_FILE = /\.(glsl|wgsl|frag|vert|fs|vs|fsh|vsh|fx|shader)$/i
/** Spares most files from being scanned. */
const SHADER_WORD = /\b(?:vec[234]f?|gl_Frag\w+)\b|\bfloat \w|\bfor ?\( ?int |@compute\b/
const ENTRY = /\bvoid\s+main\s*\(|@(?:fragment|compute)\b/
const SHADER_TAG =
  /<script\b[^<>]*\btype\s*=\s*["']?(?!["']|module|importmap|\w+\/(?:java|ecma)script)[^<>]*>([^<]*(?:<(?!\/script)[^<]*)*)/gi
/** The text that a patch looks for is the engine's, and a replaced chunk is in all its materials. */
const NOT_ONE_SHADERS =
  /(?:\.(?:replace|replaceAll|includes|indexOf|split)\(|\bShaderChunk\b[^=;\n]*=)\s*$/
/** Between two strings of a sum: nothing, or something that is worked out. */
const PLUS = /^\s*\+\s*(?:((?:[\w$.[\]\s*/+-]|\([^()]*\))+)\+\s*)?$/

export interface ShaderText {
  /** With `HOLE` for whatever is filled in as it runs. */
  text: string
  place: CodeLine
}

export function shaderTextsIn({ name, text, start }: SourceFile): ShaderText[] {
  if (text === null || !SHADER_WORD.test(text)) return []
  const lines = new LineIndex(text)
  const placeOf = (offset: number): CodeLine => {
    const { line, column } = lines.positionOf(offset)
    const shift = line === 1 ? start.column - 1 : 0
    return { file: name, line: Math.max(1, line + start.line - 1), column: column + shift }
  }
  if (SHADER_FILE.test(name)) return [wholeFile(name, text)]
  const tags = [...text.matchAll(SHADER_TAG)].map((tag) => ({ start: tag.index, text: tag[1] }))
  // A document's scripts are read one by one, as the browser parsed them.
  const isDocument = /^\s*</.test(text) && !/\.(vue|svelte|astro)$/.test(name)
  return [...tags, ...(isDocument ? [] : stringsIn(text))]
    .filter((found) => SHADER_WORD.test(found.text))
    .map((found) => ({ text: found.text, place: placeOf(found.start) }))
}

/** A development server hands a shader's file over as a module that exports its text. */
function wholeFile(file: string, served: string): ShaderText {
  const isModule = /\bexport default\b|\bmodule\.exports\b|__WEBPACK_DEFAULT_EXPORT__/.test(served)
  const [longest] = isModule ? stringsIn(served).sort((a, b) => b.text.length - a.text.length) : []
  const text = longest?.text ?? served
  const entry = new LineIndex(text).positionOf(Math.max(0, text.search(ENTRY)))
  return { text, place: { file, ...entry } }
}

/** Strings that are added together, or joined from an array, come as one. */
function stringsIn(source: string): { start: number; text: string }[] {
  const { code, literals } = scanText(source)
  const strings: Literal[] = []
  for (const literal of literals) {
    const text = unescaped(literal.text)
    const last = strings.at(-1)
    const isNear = last && last.end <= literal.start && literal.start - last.end < 200
    const sum = isNear && PLUS.exec(code.slice(last.end, literal.start))
    if (sum) {
      last.text += (sum[1] ? HOLE : '') + text
      last.end = literal.end
    } else strings.push({ ...literal, text })
    if (/^[\s,]*\]\s*\.join\(/.test(code.slice(literal.end, literal.end + 100))) {
      joinArray(strings, code)
    }
  }
  return strings.filter(
    ({ start }) => !NOT_ONE_SHADERS.test(code.slice(Math.max(0, start - 80), start)),
  )
}

/** Makes one of the last strings, back to the start of their array. */
function joinArray(strings: Literal[], code: string): void {
  while (strings.length > 1) {
    const [previous, last] = strings.slice(-2)
    const between = /^\s*,\s*([\w$.\s,]+,\s*)?$/.exec(code.slice(previous.end, last.start))
    if (!between) return
    previous.text += `\n${between[1] ? `${HOLE}\n` : ''}${last.text}`
    previous.end = last.end
    strings.pop()
  }
}
