// A light reading of source text, which may be JavaScript, TypeScript, JSX or a component's file:
// where its strings are, and what is left without them. It never fails, whatever the text.

/** Stands for a `${}` in a literal's text. */
export const HOLE = '\0'

export interface Literal {
  /** Offsets of its opening quote, and of what follows its closing one. */
  start: number
  end: number
  /** With its escapes as written. */
  text: string
}

export interface ScannedText {
  /** As long as the text, with spaces for comments and for the insides of literals. */
  code: string
  /** In order of their starts. */
  literals: Literal[]
}

const BEFORE_REGEXP = /(?:[(,=:[!&|?{;]|=>|\breturn)\s*$/

export function scanText(text: string): ScannedText {
  const next = /\/\/.*|\/\*[^]*?(?:\*\/|$)|["'`{}/]/g
  const quoted = /"(?:[^"\\\n]+(?=["\\])|\\[^])*"|'(?:[^'\\\n]+(?=['\\])|\\[^])*'/y
  const regExp = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\//y
  const templateStop = /\\[^]|`|\$\{/g
  const literals: Literal[] = []
  /** For each open brace, the template that goes on after it. */
  const braces: (Literal | null)[] = []
  const pieces: string[] = []
  let copied = 0

  function blank(from: number, to: number): void {
    pieces.push(text.slice(copied, from), ' '.repeat(to - from))
    copied = to
  }

  function readTemplate(literal: Literal, from: number): void {
    templateStop.lastIndex = from
    let stop = templateStop.exec(text)
    while (stop?.[0][0] === '\\') stop = templateStop.exec(text)
    const to = stop?.index ?? text.length
    blank(from, to)
    literal.text += text.slice(from, to)
    literal.end = next.lastIndex = to + (stop?.[0].length ?? 0)
    if (stop?.[0] !== '${') return
    literal.text += HOLE
    braces.push(literal)
  }

  for (let match = next.exec(text); match; match = next.exec(text)) {
    const { 0: token, index: start } = match
    if (token.length > 1) blank(start, next.lastIndex)
    else if (token === '{') braces.push(null)
    else if (token === '}') {
      const template = braces.pop()
      if (template) readTemplate(template, start + 1)
    } else if (token === '`') {
      literals.push({ start, end: start, text: '' })
      readTemplate(literals.at(-1)!, start + 1)
    } else if (token !== '/' || BEFORE_REGEXP.test(text.slice(Math.max(0, start - 40), start))) {
      const pattern = token === '/' ? regExp : quoted
      pattern.lastIndex = start
      // An apostrophe in markup has no partner on its line.
      if (!pattern.test(text)) continue
      const end = (next.lastIndex = pattern.lastIndex)
      blank(start + 1, end - 1)
      if (token !== '/') literals.push({ start, end, text: text.slice(start + 1, end - 1) })
    }
  }
  return { code: pieces.join('') + text.slice(copied), literals }
}

export function unescaped(literalText: string): string {
  const meanings: Record<string, string> = { n: '\n', r: '', t: ' ', '\n': '', '\r\n': '' }
  return literalText.replace(/\\(\r\n|[^])/g, (_, escaped: string) => meanings[escaped] ?? escaped)
}

/** Between offsets, and lines and columns that count from 1. */
export class LineIndex {
  readonly #starts = [0]

  constructor(text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      this.#starts.push(at + 1)
    }
  }

  /** NaN if there is no such line. */
  offsetOf({ line, column }: Position): number {
    return this.#starts[line - 1] + column - 1
  }

  positionOf(offset: number): Position {
    const index = this.#starts.findLastIndex((start) => start <= offset)
    return { line: index + 1, column: offset - this.#starts[index] + 1 }
  }
}

export interface Position {
  line: number
  column: number
}

/** Most of its code is on lines that nobody would write. Long strings, such as data, don't count. */
export function isMinified(text: string): boolean {
  const longLines = text.split('\n').filter((line) => line.length > 250)
  const dense = longLines.filter((line) => /[;}](?:var|let|const|function|return|if)\b/.test(line))
  return dense.reduce((sum, line) => sum + line.length, 0) > text.length / 5
}
