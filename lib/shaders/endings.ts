// Whether a shader's loops are sure to end after an edit. One that doesn't would hang the page's GPU.

import { isInside, type Span } from '../model/splices.js'
import {
  type Expression,
  type Program,
  type Statement,
  statementsIn,
  type Variable,
} from './program.js'
import { allStatements } from './sites.js'

const MAX_STEPS = 8
/** A smaller value could make a limit with one of these larger, or wrap it around. */
const REVERSING = /[\w)\]]\s*[-/%]/

/** What a loop's index is compared with, in the order of its tests. */
export function limitsOf({ loop }: Statement): { operator: string; limit: Expression }[] {
  const hasIndex = ({ uses }: Expression) =>
    uses.some(({ variable }) => variable === loop!.index?.variable)
  return loop!.tests.flatMap(({ operator, sides }) => {
    const [index, limit] = hasIndex(sides[0]) ? sides : sides.toReversed()
    return hasIndex(index) && index.uses.length === 1 && !hasIndex(limit) ? { operator, limit } : []
  })
}

/** Whatever the shader computes, these take the turns that constants and uniforms give. `shrunk` are values that are made smaller. */
export function areSureToEnd(
  program: Program,
  statements: Statement[],
  shrunk: Span[] = [],
): boolean {
  return statements.every((statement) => {
    const parts = statement.loop ? fixedParts(program, statement, MAX_STEPS) : []
    if (!parts) return false
    const isReached = parts.some((part) => shrunk.some((place) => isInside(place, part)))
    return (
      !isReached || !parts.some(({ start, end }) => REVERSING.test(program.text.slice(start, end)))
    )
  })
}

/** All the expressions that its count rests on. Null if any is computed. */
function fixedParts(program: Program, statement: Statement, steps: number): Span[] | null {
  const { variable } = statement.loop!.index ?? {}
  const inBody = [...statementsIn(statement.children[0])].flatMap(({ uses }) => uses)
  if (!variable?.initializer || inBody.some((use) => use.variable === variable && use.isWritten))
    return null
  const start = traced(program, variable.initializer, steps)
  const limit = limitsOf(statement)
    .map((each) => (/[<>]/.test(each.operator) ? traced(program, each.limit, steps) : null))
    .find(Boolean)
  return start && limit ? [...start, ...limit] : null
}

function traced(program: Program, expression: Expression, steps: number): Span[] | null {
  const calls = allStatements(program).flatMap((each) => each.calls)
  if (steps === 0 || calls.some(({ at }) => at >= expression.start && at < expression.end))
    return null
  return allOf([
    [expression],
    ...expression.uses.map(({ variable }) => behind(program, variable, steps - 1)),
  ])
}

function behind(program: Program, variable: Variable, steps: number): Span[] | null {
  if (variable.role === 'uniform') return []
  const statements = allStatements(program)
  const loop = statements.find(
    (each) => variable.isIndex && each.loop?.index?.variable === variable,
  )
  if (loop) return fixedParts(program, loop, steps)
  if (statements.some(({ uses }) => uses.some((use) => use.variable === variable && use.isWritten)))
    return null
  if (variable.initializer) return traced(program, variable.initializer, steps)
  const values = valuesPassedAs(program, variable)
  return values.length > 0 ? allOf(values.map((value) => traced(program, value, steps))) : null
}

/** Empty unless it is a parameter. */
export function valuesPassedAs(program: Program, variable: Variable): Expression[] {
  const owner = program.functions.find(({ parameters }) => parameters.includes(variable))
  return allStatements(program)
    .flatMap(({ calls }) => calls)
    .flatMap(({ callees, values }) =>
      callees.includes(owner!) ? values[owner!.parameters.indexOf(variable)] : [],
    )
}

function allOf(lists: (Span[] | null)[]): Span[] | null {
  return lists.includes(null) ? null : (lists as Span[][]).flat()
}
