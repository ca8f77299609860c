// Finds the constant or uniform behind a loop's count, and scales it as its author would.

import { type LoopBound, scaledValue } from '../model/shader-split.js'
import { isInside, type Span, type Splice } from '../model/splices.js'
import { limitsOf, valuesPassedAs } from './endings.js'
import {
  type Expression,
  lineAt,
  numberIn,
  type Program,
  type Statement,
  type Use,
} from './program.js'
import { allStatements } from './sites.js'

/** Through so many locals, parameters and constants. */
const MAX_STEPS = 6

export interface Bound extends LoopBound {
  /** Where it would be changed. */
  line: number
  /** All that such a change would reach. Empty if we can't make the same change. */
  places: Span[]
  /** For one whose value is unknown. */
  scalar?: Use['access']['scalar']
}

/** Undefined unless one thing sets it. */
export function boundOf(program: Program, statement: Statement): Bound | undefined {
  const { variable, step } = statement.loop!.index ?? {}
  const far = step! < 0 ? variable!.initializer : limitsOf(statement)[0]?.limit
  return far && sourceOf(program, far, MAX_STEPS)
}

/** The most that it takes, if its text tells. */
export function turnsOf(program: Program, statement: Statement): number | undefined {
  const { variable, step } = statement.loop!.index ?? {}
  const valueOf = (each: Expression | undefined) =>
    each && sourceOf(program, each, MAX_STEPS)?.value
  const limit = valueOf(limitsOf(statement)[0]?.limit)
  return typeof limit === 'number'
    ? Math.max((limit - (valueOf(variable!.initializer) ?? 0)) / step!, 1)
    : undefined
}

function sourceOf(program: Program, expression: Expression, steps: number): Bound | undefined {
  const { text, expansions } = program
  const macros = expansions.filter(
    (each) => isInside(each, expression) && numberAt(program, each) !== undefined,
  )
  // Of one that stands for another, the inner.
  const innermost = macros.filter(
    (each, at) => !macros.slice(at + 1).some((other) => isInside(other, each)),
  )
  const found = [
    ...innermost.map(({ name, definedOnLine: line, isTested, ...span }): Bound => {
      const places = isTested
        ? []
        : expansions.filter((each) => each.name === name && each.definedOnLine === line)
      return { kind: 'constant', name, value: numberAt(program, span)!, line, places }
    }),
    ...expression.uses.map((use) => (steps > 0 ? behind(program, use, steps - 1) : undefined)),
  ]
  if (found.length > 0)
    return found.every((each) => each?.name === found[0]?.name) ? found[0] : undefined
  const value = numberAt(program, expression)
  const line = lineAt(text, expression.start)
  return value === undefined
    ? undefined
    : { kind: 'number', name: null, value, line, places: [expression] }
}

function behind(program: Program, { variable, access }: Use, steps: number): Bound | undefined {
  const { text } = program
  const uses = allStatements(program)
    .flatMap((each) => each.uses)
    .filter((use) => use.variable === variable)
  const line = lineAt(text, variable.declaredAt)
  const spelling = ({ start, end }: Span) => text.slice(start, end).replace(/\s/g, '')
  if (variable.role === 'uniform' || variable.role === 'shared') {
    if (!access.scalar) return undefined
    const name = spelling(access)
    const same = uses.filter((use) => spelling(use.access) === name)
    // As in `size.xy` beside `size.x`, or with all of the struct passed on.
    const owner = name.replace(/(\.[xyzwrgba]|\[[^\]]*\])$/, '')
    const overlaps = (other: string) =>
      other.startsWith(owner)
        ? !/^\w/.test(other.slice(owner.length))
        : name.startsWith(`${other}.`)
    const isApart =
      variable.role === 'uniform' &&
      uses.every((use) => same.includes(use) || !overlaps(spelling(use.access)))
    const places = isApart ? same.map((use) => use.access) : []
    return { kind: 'uniform', name, value: null, line, places, scalar: access.scalar }
  }
  if (variable.isIndex || uses.some(({ isWritten }) => isWritten)) return undefined
  const { name, initializer } = variable
  if (initializer) {
    const found = sourceOf(program, initializer, steps)
    return found?.kind === 'number' ? { ...found, kind: 'constant', name, line } : found
  }
  const passed = valuesPassedAs(program, variable).map((value) => sourceOf(program, value, steps))
  const [first] = passed
  if (first?.name && passed.every((other) => other?.name === first.name)) return first
  if (first && passed.length === 1) return { ...first, kind: 'parameter', name }
  return passed.length > 0 ? { kind: 'parameter', name, value: null, line, places: [] } : undefined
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
