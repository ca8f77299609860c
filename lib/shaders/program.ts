// A shader as the experiments see it, whether it is GLSL or WGSL: functions, statements, and the
// variables that they touch. Every place is an offset into the program's text.

import type { ShaderStage } from '../model/edits.js'
import type { Span, Splice } from '../model/splices.js'

/** A value of more than this is too large to copy. */
export const MAX_COMPONENTS = 64

/** Its message ends the sentence "It was not split, as …". */
export class UnreadShader extends Error {}

export type Scalar = 'float' | 'half' | 'int' | 'uint' | 'bool'

/** One number in a value, with what leads to it, such as `.normal[1]`. */
export interface Component {
  path: string
  scalar: Scalar
}

export interface Variable {
  /** As an expression. */
  name: string
  /**
   * A `value` is local and can't be assigned. An `input` is a varying or an attribute, and
   * `shared` memory is that of other invocations too.
   */
  role: 'local' | 'global' | 'value' | 'input' | 'constant' | 'uniform' | 'shared'
  /** Empty for a texture, and null if there are too many, or its type is unknown. */
  components: Component[] | null
  declaredAt: number
  /** For an input. */
  type?: string
  initializer?: Expression
  /** It is declared in the head of a loop. */
  isIndex?: boolean
  isParameter?: boolean
}

/** Its span is that of the name. */
export interface Use extends Span {
  variable: Variable
  isRead: boolean
  isWritten: boolean
  /** With its members and indices. `scalar` is their type, if that is one number. */
  access: Span & { scalar?: Scalar }
}

export interface Expression extends Span {
  uses: Use[]
}

export interface Call {
  /** Several if we can't tell which overload it is. */
  callees: ShaderFunction[]
  at: number
  values: Expression[]
}

export interface Loop {
  body: Span
  /** The variable that its head moves on, and by how much. */
  index?: { variable: Variable; step: number }
  /** Each comparison that ends it: in a first `if (…) break`, and then in its head. */
  tests: { operator: string; sides: [Expression, Expression] }[]
}

export interface Statement extends Span {
  kind: 'simple' | 'declaration' | 'return' | 'block' | 'branch' | 'switch' | 'loop'
  children: Statement[]
  /** These three are without its children's. `cost` is a guess, in operations on one number. */
  uses: Use[]
  calls: Call[]
  cost: number
  declared: Variable[]
  /** What it returns. */
  value?: Span
  loop?: Loop
  /** It writes to shared memory, and does nothing else. */
  store?: { value?: Span; components: Component[] }
  /** It changes shared memory in a way that can't be held back. */
  isUnrepeatable?: boolean
}

export interface ShaderFunction {
  name: string
  nameAt: number
  parameters: Variable[]
  /** Undefined if it returns nothing. */
  result?: { type: string; components: Component[] | null }
  /** Only GLSL has `out` parameters. */
  hasOutputs?: boolean
  body: Statement
}

/** The text that a macro became. */
export interface Expansion extends Span {
  name: string
  definedOnLine: number
  /** An `#if` reads it too. */
  isTested?: boolean
}

export interface Program {
  /** It does what the source does, and has the same lines. */
  text: string
  stage: ShaderStage
  language: Language
  entry: ShaderFunction
  /** Those that the entry point can reach, callers first. */
  functions: ShaderFunction[]
  expansions: Expansion[]
  /** The functions that only a module's other entry points may use. */
  otherCode: string
}

/** How a language spells what the experiments add. */
export interface Language {
  literal(value: number, scalar: Scalar): string
  declare(name: string, scalar: Scalar, value?: string): string
  /** For a value of any type. */
  declareAs(name: string, type: string | undefined, value: string): string
  choose(test: string, ifTrue: string, ifFalse: string): string
  /** A loop that runs once, so that `break` leaves it. */
  once(body: string): string
  /** Declarations that every function can see, with the directives that our edits need. */
  globals(declarations: string[]): Splice[]
  declareGlobal(name: string, scalar: Scalar): string
  /** In GLSL ES 1, an integer that isn't constant can't be an index. */
  hasFreeIndices: boolean
  /** A function can see globals that are declared after it. */
  isOrderFree: boolean
  countersPerPixel: 2 | 8
  /** Has the entry point give these global counters, and no colours. */
  givingCounters(counters: string[]): Splice[]
}

/** Those that it holds, at any depth, after itself. */
export function* statementsIn(statement: Statement): Generator<Statement> {
  yield statement
  for (const child of statement.children) yield* statementsIn(child)
}

/** Those that it calls, directly or not. */
export function calleesOf(statement: Statement): Set<ShaderFunction> {
  const direct = (from: Statement) =>
    [...statementsIn(from)].flatMap(({ calls }) => calls.flatMap(({ callees }) => callees))
  const reached = new Set(direct(statement))
  for (const { body } of reached) for (const callee of direct(body)) reached.add(callee)
  return reached
}

/** The entry point and all that it reaches, callers first. */
export function reachedFrom(entry: ShaderFunction): ShaderFunction[] {
  const [seen, finished] = [new Set<ShaderFunction>(), [] as ShaderFunction[]]
  const visit = (each: ShaderFunction) => {
    if (seen.has(each)) return
    seen.add(each)
    for (const { calls } of statementsIn(each.body))
      for (const { callees } of calls) callees.forEach(visit)
    finished.push(each)
  }
  visit(entry)
  return finished.reverse()
}

export function newStatement(kind: Statement['kind'], { start, end }: Span): Statement {
  return { kind, start, end, children: [], uses: [], calls: [], cost: 0, declared: [] }
}

/** The components of a vector, an array or a struct, from those of its parts. */
export function joined(parts: [step: string, Component[] | null][]): Component[] | null {
  if (parts.some(([, inner]) => !inner)) return null
  const all = parts.flatMap(([step, inner]) =>
    inner!.map(({ path, scalar }) => ({ path: step + path, scalar })),
  )
  return all.length <= MAX_COMPONENTS ? all : null
}

export function repeated(count: number, inner: Component[] | null): Component[] | null {
  return count <= MAX_COMPONENTS
    ? joined(Array.from({ length: count }, (_, index) => [`[${index}]`, inner]))
    : null
}

/** Counts from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}

/** The value of a number as it is written, perhaps in brackets. */
export function numberIn(text: string): number | undefined {
  const [, digits] = /^[(\s]*(-?\s*(?:\d+\.?\d*|\.\d+))[uifh]?[)\s]*$/i.exec(text) ?? []
  return digits === undefined ? undefined : Number(digits.replace(/\s/g, ''))
}

/** From the last part of a `for` loop's head, and the variables in that. Undefined unless it adds a fixed step to one. */
export function indexOf(update: string, uses: Use[]): Loop['index'] {
  const [, once, sign, amount = '1'] =
    /^(?:\w*(\+\+|--)\w*|\w+(?:=\w+)?([+-])=?([\d.]+[uif]?))$/.exec(update.replace(/\s/g, '')) ?? []
  const step = (numberIn(amount) ?? 0) * ((once ?? sign)?.startsWith('-') ? -1 : 1)
  const [variable, other] = new Set(uses.map((use) => use.variable))
  return (once ?? sign) && step !== 0 && variable && !other ? { variable, step } : undefined
}

const SLOW_FUNCTION = /^(a?(sin|cos|tan)h?|atan2|pow|exp2?|log2?)$/
const CHEAP_FUNCTION = /^(abs|min|max|floor|ceil|fract|sign|step|saturate|select|any|all|bitcast)$/

/** A guess, for a built-in function on values of so many components. */
export function builtInCost(name: string, width: number): number {
  if (/^(texture|texel|shadow2D)/.test(name)) return /Size|Dimensions|Num/.test(name) ? 2 : 60
  return width * (SLOW_FUNCTION.test(name) ? 20 : CHEAP_FUNCTION.test(name) ? 1 : 3)
}
