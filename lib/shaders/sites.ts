// The parts of a shader that can be measured, and what each of them touches.

import { isInside } from '../model/splices.js'
import {
  calleesOf,
  type Program,
  type ShaderFunction,
  type Statement,
  statementsIn,
  type Variable,
} from './program.js'

/** For a function, the statement is its body. */
export interface Site {
  kind: 'function' | 'loop' | 'statement'
  function: ShaderFunction
  statement: Statement
}

export interface Effects {
  /** Variables from outside the site. */
  read: Set<Variable>
  written: Set<Variable>
  /** All that it runs, with those of its callees. */
  statements: Statement[]
}

export function effectsOf({ statement }: Site): Effects {
  const own = [...statementsIn(statement)]
  const called = [...calleesOf(statement)].flatMap(({ body }) => [...statementsIn(body)])
  const isOutside = ({ declaredAt: at }: Variable) =>
    !isInside({ start: at, end: at + 1 }, statement)
  const uses = [
    ...own.flatMap((each) => each.uses).filter(({ variable }) => isOutside(variable)),
    ...called.flatMap((each) => each.uses).filter(({ variable }) => !isLocal(variable)),
  ]
  return {
    read: new Set(uses.flatMap(({ variable, isRead }) => (isRead ? variable : []))),
    written: new Set(uses.flatMap(({ variable, isWritten }) => (isWritten ? variable : []))),
    statements: [...own, ...called],
  }
}

export function isLocal({ role }: Variable): boolean {
  return role === 'local' || role === 'value'
}

const statementLists = new WeakMap<Program, Statement[]>()

export function allStatements(program: Program): Statement[] {
  if (!statementLists.has(program))
    statementLists.set(
      program,
      program.functions.flatMap(({ body }) => [...statementsIn(body)]),
    )
  return statementLists.get(program)!
}

/** Where it is listed: a function at its name. */
export function offsetOf(site: Site): number {
  return site.kind === 'function' ? site.function.nameAt : site.statement.start
}
