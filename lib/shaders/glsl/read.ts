// Reads GLSL ES 1 and 3. The parser is slow, so it gets only the functions that `main` may reach, one at a time.

import parse from '@shaderfrog/glsl-parser/parser/index.js'
import type { FrameShader } from '../../model/edits.js'
import type { Job } from '../../model/job.js'
import type { Span } from '../../model/splices.js'
import { lineAt, type Program, reachedFrom, UnreadShader } from '../program.js'
import { GlslBuilder, type Node } from './builder.js'
import { glslLanguage } from './language.js'
import { preprocess, type Token } from './preprocess.js'

/** A function, or a declaration outside any. */
interface Piece extends Span {
  words: Set<string>
  functionName?: string
}

export function* readGlsl({ source, stage, macros }: Omit<FrameShader, 'keys'>): Job<Program> {
  const { text, tokens, expansions, version } = preprocess(source, macros)
  const pieces = piecesOf(tokens)
  const needed = new Set(['main'])
  for (const name of needed)
    for (const { words } of pieces.filter(({ functionName }) => functionName === name))
      words.forEach((word) => needed.add(word))

  const builder = new GlslBuilder(text, stage)
  const trees: [Node, offset: number][] = []
  for (const piece of pieces) {
    if (piece.functionName && !needed.has(piece.functionName)) continue
    for (const node of parsed(text, piece)) trees.push([node, piece.start])
    yield
  }
  const entry = builder.build(trees).find(({ name }) => name === 'main')
  if (!entry) throw new UnreadShader('it has no main function')
  const language = glslLanguage(text, version, tokens[0].start, entry, builder.outputQualifiers)
  return { text, stage, language, entry, functions: reachedFrom(entry), expansions, otherCode: '' }
}

function piecesOf(tokens: Token[]): Piece[] {
  const pieces: Piece[] = []
  let [first, depth, isFunction] = [0, 0, false]
  tokens.forEach(({ text, start }, at) => {
    if (text === '{' && depth++ === 0) isFunction = tokens[at - 1]?.text === ')'
    if (text === '}') depth--
    if (depth > 0 || text !== (isFunction ? '}' : ';')) return
    const words = tokens.slice(first, at + 1).map((token) => token.text)
    const functionName = isFunction ? words[words.indexOf('(') - 1] : undefined
    if (words.length > 1)
      pieces.push({
        start: tokens[first].start,
        end: start + 1,
        words: new Set(words),
        functionName,
      })
    ;[first, isFunction] = [at + 1, false]
  })
  return pieces
}

function parsed(text: string, { start, end }: Span): Node[] {
  const code = text.slice(start, end).replace(/^#.*/gm, (directive) => ' '.repeat(directive.length))
  // The parser prints a warning for a parameter whose size is a sum, so that is made one word.
  const quiet = code.replace(/^[^{=]*/, (head) =>
    head.replace(/(?<=\[ )[^\]\n]* [^\]\n]*(?= \])/g, (size) => 'x'.repeat(size.length)),
  )
  try {
    return parse(quiet, { includeLocation: true, quiet: true }).program as Node[]
  } catch (error) {
    const offset = start + ((error as Node).location?.start.offset ?? 0)
    throw new UnreadShader(`line ${lineAt(text, offset)} of its compiled text couldn't be parsed`)
  }
}
