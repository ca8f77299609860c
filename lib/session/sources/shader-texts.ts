// Picks out of one of the user's files the texts that may be shaders, or parts of one.

import { SHADER_FILE } from '../../model/code-files.js'
import type { CodeLine } from '../../model/stack.js'
import { parseScript, type Visit } from './parse-script.js'
import { stringsIn, type WrittenString } from './script-strings.js'
import { LineIndex } from './script-text.js'
import type { SourceFile } from './source-file.js'

/** Spares most files from being parsed. */
const SHADER_WORD = /\b(?:vec[234]f?|gl_Frag\w+)\b|\bfloat \w|\bfor ?\( ?int |@compute\b/
const ENTRY = /\bvoid\s+main\s*\(|@(?:fragment|compute)\b/
const SHADER_TAG =
  /<script\b[^<>]*\btype\s*=\s*["']?(?!["']|module|importmap|\w+\/(?:java|ecma)script)[^<>]*>([^<]*(?:<(?!\/script)[^<]*)*)/gi
const SEARCH_METHOD = /^(replace|replaceAll|includes|indexOf|split)$/

export interface ShaderText {
  /** With `HOLE` for whatever is filled in as it runs. */
  text: string
  place: CodeLine
  /** For each of its lines, that of the file. */
  lines: number[]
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
  const tags = [...text.matchAll(SHADER_TAG)].map(({ 0: whole, 1: inner, index }) => {
    const innerAt = index + whole.length - inner.length
    const breaks = [...inner.matchAll(/\n/g)].map((each) => innerAt + each.index + 1)
    return { start: index, text: inner, lineStarts: [innerAt, ...breaks] }
  })
  // A document's scripts are read one by one, as the browser parsed them.
  const isDocument = /^\s*</.test(text) && !/\.(vue|svelte|astro)$/.test(name)
  return [...tags, ...(isDocument ? [] : shaderStringsIn(name, text))]
    .filter((found) => SHADER_WORD.test(found.text))
    .map((found) => ({
      text: found.text,
      place: placeOf(found.start),
      lines: found.lineStarts.map((offset) => placeOf(offset).line),
    }))
}

/** A development server hands a shader's file over as a module that exports its text. */
function wholeFile(file: string, served: string): ShaderText {
  const isModule = /\bexport default\b|\bmodule\.exports\b|__WEBPACK_DEFAULT_EXPORT__/.test(served)
  const [longest] = isModule
    ? shaderStringsIn(file, served).sort((a, b) => b.text.length - a.text.length)
    : []
  const text = longest?.text ?? served
  const entry = new LineIndex(text).positionOf(Math.max(0, text.search(ENTRY)))
  return { text, place: { file, ...entry }, lines: text.split('\n').map((_, at) => at + 1) }
}

function shaderStringsIn(name: string, source: string): WrittenString[] {
  const tree = parseScript(name, source)
  return tree ? stringsIn(tree, source).filter(({ visit }) => !isNotOneShaders(visit, source)) : []
}

/** The text that a patch looks for is the engine's, and a replaced chunk is in all its materials. */
function isNotOneShaders({ node, parent }: Visit, source: string): boolean {
  const user = parent?.node
  if (user?.type === 'TaggedTemplateExpression') return isNotOneShaders(parent!, source)
  if (user?.type === 'AssignmentExpression')
    return source.slice(user.left.start!, user.left.end!).includes('ShaderChunk')
  if (user?.type !== 'CallExpression' || user.arguments[0] !== node) return false
  const method = user.callee.type === 'MemberExpression' ? user.callee.property : undefined
  return method?.type === 'Identifier' && SEARCH_METHOD.test(method.name)
}
