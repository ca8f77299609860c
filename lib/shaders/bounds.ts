// Finds the constant or uniform behind a loop's count, and scales it as its author would.

import { type LoopBound, scaledValue } from '../model/shader-split.js'
import { isInside, type Span, type Splice } from '../model/splices.js'
import {
  type Expression,
  lineAt,
  numberIn,
  type Program,
  type Statement,
  statementsIn,
  type Use,
} from './program.js'
import { allStatements } from './sites.js'

/** Through so many locals, parameters and constants. */
const MAX_STEPS = 6

export interface Bound extends LoopBound {
  /** Where it would be changed. */
  line: number
  /** All that such a change would reach. Empty if there is no one thing to change. */
  places: Span[]
  /** For one whose value is unknown. */
  scalar?: Use['access']['scalar']
}

/** Whether it is sure to end: its head steps a variable that nothing else changes, and compares that. */
export function isCounted(statement: Statement): boolean {
  const { stepped } = statement.loop!
  const inBody = [...statementsIn(statement.children[0])].flatMap(({ uses }) => uses)
  return (
    limitOf(statement) !== undefined &&
    !inBody.some((use) => use.variable === stepped && use.isWritten)
  )
}

export function boundOf(program: Program, statement: Statement): Bound | undefined {
  const limit = limitOf(statement)
  if (!limit) return undefined
  const start = statement.loop!.stepped!.initializer
  const isCountdown = start && Math.abs(numberAt(program, limit) ?? Infinity) <= 1
  return sourceOf(program, isCountdown ? start : limit, MAX_STEPS)
}

/** What its index is compared with. */
function limitOf({ loop }: Statement): Expression | undefined {
  const hasIndex = ({ uses }: Expression) => uses.some(({ variable }) => variable === loop!.stepped)
  const isIndex = (side: Expression) => hasIndex(side) && side.uses.length === 1
  return loop!.tests.flatMap(([a, b]) =>
    isIndex(a) && !hasIndex(b) ? b : isIndex(b) && !hasIndex(a) ? a : [],
  )[0]
}

function sourceOf(program: Program, expression: Expression, steps: number): Bound | undefined {
  const { text, expansions } = program
  const line = lineAt(text, expression.start)
  const macro = expansions.findLast(
    (each) => isInside(each, expression) && numberAt(program, each) !== undefined,
  )
  const value = numberAt(program, macro ?? expression)
  if (macro) {
    const { name, definedOnLine } = macro
    const places = expansions.filter(
      (each) => each.name === name && each.definedOnLine === definedOnLine,
    )
    return { kind: 'constant', name, value: value!, line: definedOnLine, places }
  }
  if (value !== undefined) return { kind: 'number', name: null, value, line, places: [expression] }
  return steps > 0
    ? expression.uses.reduce<Bound | undefined>(
        (found, use) => found ?? behind(program, use, steps - 1),
        undefined,
      )
    : undefined
}

function behind(program: Program, { variable, access }: Use, steps: number): Bound | undefined {
  const { text } = program
  const statements = allStatements(program)
  const uses = statements.flatMap((each) => each.uses).filter((use) => use.variable === variable)
  const line = lineAt(text, variable.declaredAt)
  const spelling = ({ start, end }: Span) => text.slice(start, end).replace(/\s/g, '')
  if (variable.role === 'uniform' || variable.role === 'shared') {
    const name = spelling(access)
    const isOne = variable.role === 'uniform' && access.scalar
    const places = isOne
      ? uses.map((use) => use.access).filter((each) => spelling(each) === name)
      : []
    return { kind: 'uniform', name, value: null, line, places, scalar: access.scalar }
  }
  if (variable.isIndex || uses.some(({ isWritten }) => isWritten)) return undefined
  const { name, initializer } = variable
  if (initializer) {
    const found = sourceOf(program, initializer, steps)
    return found?.kind === 'number' ? { ...found, kind: 'constant', name, line } : found
  }
  const owner = program.functions.find(({ parameters }) => parameters.includes(variable))
  if (!owner) return undefined
  const [first, ...others] = statements
    .flatMap(({ calls }) => calls)
    .filter(({ callees }) => callees.includes(owner))
    .map(({ values }) => sourceOf(program, values[owner.parameters.indexOf(variable)], steps))
  if (first?.name && others.every((other) => other?.name === first.name)) return first
  const isOneNumber = first && others.length === 0
  return {
    kind: 'parameter',
    name,
    value: null,
    line,
    places: [],
    ...(isOneNumber && { value: first.value, line: first.line, places: first.places }),
  }
}

/** Empty if it has no such value. `scale` is a whole number of eighths. */
export function scaledBound({ text, language }: Program, bound: Bound, scale: number): Splice[] {
  const to = bound.value === null ? null : scaledValue(bound.value, scale)
  if (to !== null && (to < 1 || to === bound.value || !Number.isInteger(bound.value))) return []
  return bound.places.map(({ start, end }) => {
    const old = text.slice(start, end)
    if (to !== null) return { start, end, text: old.replace(/\d+/, String(to)) }
    const [times, over] = [scale * 8, 8].map((each) => language.literal(each, bound.scalar!))
    return { start, end, text: `(${old} * ${times} / ${over})` }
  })
}

function numberAt({ text }: Program, { start, end }: Span): number | undefined {
  return numberIn(text.slice(start, end))
}
