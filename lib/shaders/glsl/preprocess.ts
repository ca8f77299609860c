// GLSL's preprocessor. Unlike the libraries', it keeps each token on its line, and says what each macro became.

import { type Expansion, UnreadShader } from '../program.js'
import { isTrue } from './conditions.js'

const COMMENT = /\/\/(?:\\\r?\n|.)*|\/\*[^]*?\*\//g
const TOKEN =
  /[A-Za-z_]\w*|\.?\d(?:[eE][+-]|[\w.])*|<<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%&|^<>=!]=|\S/g
const KEPT_DIRECTIVE = /^(version|extension|pragma)$/
const MAX_TOKENS = 400_000

export interface Token {
  text: string
  line: number
  /** The expansions that it came through. */
  from: Expansion[]
  /** In the text that comes out. */
  start: number
}

interface Macro {
  parameters?: string[]
  body: string[]
  line: number
}

export interface Preprocessed {
  text: string
  /** Without the directives that stay in the text. */
  tokens: Token[]
  expansions: Expansion[]
  version: number
}

/** `defined` are the browser's own macros, beside those that every shader has. */
export function preprocess(source: string, defined: string[] = []): Preprocessed {
  const version = Number(/^\s*#\s*version\s+(\d+)/m.exec(source)?.[1] ?? 100)
  const macros = new Macros({
    ...Object.fromEntries(['GL_ES', ...defined].map((name) => [name, 1])),
    __VERSION__: version,
    __FILE__: 0,
  })
  /** For each `#if` that is open. */
  const branches: ('taken' | 'waiting' | 'done')[] = []
  const output = new Output()
  let waiting: Token[] = []
  for (const { text, line } of logicalLines(source)) {
    const isActive = branches.every((branch) => branch === 'taken')
    const [, directive, rest] = /^\s*#\s*(\w*)(.*)/s.exec(text) ?? []
    if (directive === undefined) {
      if (isActive) waiting.push(...tokensOf(text, line))
      continue
    }
    output.add(macros.expand(waiting))
    waiting = []
    const holds = () =>
      directive.endsWith('def')
        ? macros.has(rest.trim().split(/\W/)[0]) === (directive === 'ifdef')
        : directive === 'else' || macros.holds(tokensOf(rest, line))
    if (directive.startsWith('if'))
      branches.push(!isActive ? 'done' : holds() ? 'taken' : 'waiting')
    else if (directive === 'elif' || directive === 'else')
      branches.push(branches.pop() !== 'waiting' ? 'done' : holds() ? 'taken' : 'waiting')
    else if (directive === 'endif') branches.pop()
    else if (isActive && directive === 'define') macros.define(rest.trim(), line)
    else if (isActive && directive === 'undef') macros.forget(rest.trim())
    else if (isActive && KEPT_DIRECTIVE.test(directive)) output.write(text.trim(), line)
  }
  output.add(macros.expand(waiting))
  const expansions = [...output.expansions].map((each) => ({
    ...each,
    isTested: macros.tested.has(each.name),
  }))
  return { text: output.text, tokens: output.tokens, expansions, version }
}

/** Without comments, and with continued lines joined. */
function* logicalLines(source: string): Generator<{ text: string; line: number }> {
  const lines = source
    .replace(COMMENT, (comment) => ` ${comment.replace(/[^\n]/g, '')}`)
    .split(/\r?\n/)
  for (let at = 0; at < lines.length; at++) {
    const line = at + 1
    let text = lines[at]
    while (text.endsWith('\\') && at + 1 < lines.length) text = text.slice(0, -1) + lines[++at]
    yield { text, line }
  }
}

function tokensOf(text: string, line: number): Token[] {
  return (text.match(TOKEN) ?? []).map((each) => ({ text: each, line, from: [], start: 0 }))
}

class Macros {
  /** Those whose values a condition has read. */
  readonly tested = new Set<string>()
  readonly #macros = new Map<string, Macro>()
  #madeTokens = 0

  constructor(predefined: Record<string, number>) {
    for (const [name, value] of Object.entries(predefined)) this.define(`${name} ${value}`, 0)
  }

  has(name: string): boolean {
    return this.#macros.has(name)
  }

  define(text: string, line: number): void {
    const [, name, parameters, body] = /^(\w*)(\([^)]*\))?(.*)/s.exec(text)!
    this.#macros.set(name, {
      parameters: parameters === undefined ? undefined : (parameters.match(/\w+/g) ?? []),
      body: body.match(TOKEN) ?? [],
      line,
    })
  }

  forget(name: string): void {
    this.#macros.delete(name)
  }

  holds(condition: Token[]): boolean {
    const tokens = this.expand(condition, true)
    for (const { name } of tokens.flatMap(({ from }) => from)) this.tested.add(name)
    return isTrue(tokens.map(({ text }) => text))
  }

  expand(tokens: Token[], isCondition: boolean = false): Token[] {
    const [rest, expanded] = [tokens.toReversed(), [] as Token[]]
    for (let token = rest.pop(); token; token = rest.pop()) {
      const { text, line, from } = token
      const macro = from.some(({ name }) => name === text) ? undefined : this.#macros.get(text)
      if (isCondition && text === 'defined') {
        const operand = rest.splice(rest.at(-1)?.text === '(' ? -3 : -1)
        expanded.push({ ...token, text: this.has(operand[operand.length >> 1].text) ? '1' : '0' })
      } else if (text === '__LINE__') expanded.push({ ...token, text: String(line) })
      else if (!macro || (macro.parameters && rest.at(-1)?.text !== '(')) expanded.push(token)
      else for (const each of this.#replacement(token, macro, rest).reverse()) rest.push(each)
    }
    return expanded
  }

  /** Takes its arguments off the end of `rest`. */
  #replacement({ text: name, line, from }: Token, macro: Macro, rest: Token[]): Token[] {
    const values = macro.parameters ? takeArguments(rest).map((each) => this.expand(each)) : []
    const through = [...from, { name, definedOnLine: macro.line, start: Infinity, end: 0 }]
    const tokens = macro.body.flatMap(
      (text): Token[] =>
        values[macro.parameters?.indexOf(text) ?? -1]?.map((token) => ({
          ...token,
          from: [...new Set([...token.from, ...through])],
        })) ?? [{ text, line, from: through, start: 0 }],
    )
    if ((this.#madeTokens += tokens.length) > MAX_TOKENS)
      throw new UnreadShader('its macros expand to too much')
    return tokens
  }
}

function takeArguments(rest: Token[]): Token[][] {
  const values: Token[][] = [[]]
  rest.pop()
  for (let depth = 0, token = rest.pop(); token; token = rest.pop()) {
    depth += Number(token.text === '(') - Number(token.text === ')')
    if (depth < 0) break
    if (depth === 0 && token.text === ',') values.push([])
    else values.at(-1)!.push(token)
  }
  return values
}

class Output {
  text = ''
  readonly tokens: Token[] = []
  readonly expansions = new Set<Expansion>()
  #line = 1

  /** Gives its offset. */
  write(text: string, line: number): number {
    this.text += line > this.#line ? '\n'.repeat(line - this.#line) : this.text && ' '
    this.#line = Math.max(line, this.#line)
    this.text += text
    return this.text.length - text.length
  }

  add(tokens: Token[]): void {
    /** An argument that is used twice is two runs of one expansion. */
    let open = new Map<Expansion, Expansion>()
    for (const token of tokens) {
      const start = this.write(token.text, token.line)
      open = new Map(token.from.map((each) => [each, open.get(each) ?? { ...each, start }]))
      for (const run of open.values())
        this.expansions.add(Object.assign(run, { end: this.text.length }))
      this.tokens.push({ ...token, start })
    }
  }
}
