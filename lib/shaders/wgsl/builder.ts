// Turns the parser's tree into functions, as they are reached.

import * as wesl from 'wesl/core'
import type { Span } from '../../model/splices.js'
import {
  builtInCost,
  type Component,
  type Expression,
  indexOf,
  joined,
  type Loop,
  newStatement,
  repeated,
  type Scalar,
  type ShaderFunction,
  type Statement,
  type Use,
  type Variable,
} from '../program.js'

type Node = wesl.ExpressionElem
type Access = Pick<Use, 'isRead' | 'isWritten'>

const READ: Access = { isRead: true, isWritten: false }
const CHANGED: Access = { isRead: true, isWritten: true }
const SCALARS: Record<string, Scalar> = {
  f32: 'float',
  f16: 'half',
  i32: 'int',
  u32: 'uint',
  bool: 'bool',
}
const KINDS: Record<string, Statement['kind']> = {
  block: 'block',
  continuing: 'block',
  if: 'branch',
  break: 'branch',
  switch: 'switch',
  for: 'loop',
  while: 'loop',
  loop: 'loop',
  var: 'declaration',
  let: 'declaration',
  const: 'declaration',
  return: 'return',
}
const STORING_CALL = /^(textureStore|atomic(?!Load))/

export class WgslBuilder {
  readonly #text: string
  readonly #context: wesl.TypeContext
  readonly #functions = new Map<wesl.FnElem, ShaderFunction>()
  readonly #variables = new Map<wesl.DeclIdent, Variable>()
  #statement = newStatement('simple', { start: 0, end: 0 })

  constructor(text: string, context: wesl.TypeContext) {
    this.#text = text
    this.#context = context
  }

  functionOf(node: wesl.FnElem): ShaderFunction {
    const { name, params, returnType, body } = node
    if (!this.#functions.has(node)) {
      this.#functions.set(node, {
        name: name.ident.originalName,
        nameAt: name.start,
        parameters: params.map((each) => this.#variableOf(each.name.decl.ident)),
        result: returnType && {
          type: this.#textOf(returnType),
          components: componentsOf(wesl.resolveTypeRef(returnType, this.#context)),
        },
        body: this.#read(body),
      })
    }
    return this.#functions.get(node)!
  }

  #read(node: wesl.Statement): Statement {
    const statement = newStatement(KINDS[node.kind] ?? 'simple', node)
    this.#within(statement, () => {
      const readAll = (nodes: (wesl.Statement | undefined)[]) =>
        statement.children.push(...nodes.flatMap((each) => (each ? this.#read(each) : [])))
      if (node.kind === 'block') readAll(node.body)
      else if (node.kind === 'continuing') readAll([node.body])
      else if (node.kind === 'if') {
        this.#visit(node.condition)
        readAll([node.body, node.else])
      } else if (node.kind === 'switch') {
        this.#visit(node.selector)
        readAll(node.clauses.map(({ body }) => body))
      } else if (node.kind === 'for' || node.kind === 'while' || node.kind === 'loop')
        statement.loop = this.#loop(node)
      else this.#simple(node)
    })
    return statement
  }

  #loop(node: wesl.ForElem | wesl.WhileElem | wesl.LoopElem): Loop {
    const statement = this.#statement
    const { init, condition, update } = node as wesl.ForElem
    for (const part of [init, update]) if (part) this.#simple(part)
    if (condition) this.#visit(condition)
    for (const variable of statement.declared) variable.isIndex = true
    statement.isUnrepeatable ||= statement.store !== undefined
    statement.store = undefined
    const body = this.#read(node.body)
    statement.children.push(body)

    const [first] = node.body.body
    const breaksAt =
      first?.kind === 'if' && first.body.body[0]?.kind === 'break' ? first.condition : undefined
    const uses = [...statement.uses, ...(body.children[0]?.uses ?? [])]
    const usesIn = ({ start, end }: Span) =>
      uses.filter((use) => use.start >= start && use.end <= end)
    const sideOf = ({ start, end }: Span): Expression => ({
      start,
      end,
      uses: usesIn({ start, end }),
    })
    return {
      body,
      index: update && indexOf(this.#textOf(update), usesIn(update)),
      tests: [...comparisonsIn(breaksAt, '||'), ...comparisonsIn(condition, '&&')].map(
        ({ operator, left, right }) => ({
          operator: operator.value,
          sides: [sideOf(left), sideOf(right)],
        }),
      ),
    }
  }

  #simple(node: wesl.Statement): void {
    const statement = this.#statement
    const writes = (target: Node, access: Access, value?: Node) => {
      const [use] = this.#expression(target, access).uses
      if (use?.variable.role === 'shared') statement.store = this.#storeOf(value)
    }
    switch (node.kind) {
      case 'var':
      case 'let':
      case 'const': {
        const initializer = node.init && this.#expression(node.init)
        statement.declared.push(
          Object.assign(this.#variableOf(node.name.decl.ident), { initializer }),
        )
        break
      }
      case 'assign':
        this.#visit(node.rhs)
        if (node.lhs.kind !== 'phony')
          writes(node.lhs, { isRead: node.op.value !== '=', isWritten: true }, node.rhs)
        break
      case 'increment':
      case 'decrement':
        writes(node.target, CHANGED)
        break
      case 'call':
        if (STORING_CALL.test(this.#textOf(node.call.function))) {
          for (const each of node.call.arguments) this.#visit(each)
          statement.store = this.#storeOf(node.call.arguments.at(-1))
        } else this.#visit(node.call)
        break
      case 'return':
        if (node.value) statement.value = this.#expression(node.value)
        break
      case 'break':
        if (node.condition) this.#visit(node.condition)
    }
  }

  #storeOf(value: Node | undefined): Statement['store'] {
    const components = value && componentsOf(wesl.typeOfExpr(value, this.#context))
    return { value: value && { start: value.start, end: value.end }, components: components ?? [] }
  }

  #expression(node: Node, access: Access = READ): Expression {
    const { uses } = this.#statement
    const before = uses.length
    this.#visit(node, access)
    return { start: node.start, end: node.end, uses: uses.slice(before) }
  }

  /** Notes its uses, calls and cost in the statement. `whole` has the members and indices around it. */
  #visit(node: Node, access: Access = READ, whole: Node = node): void {
    const statement = this.#statement
    switch (node.kind) {
      case 'ref': {
        const declaration = wesl.refDecl(node.ident, this.#context.bindings)
        if (!declaration) break
        const [only, other] = componentsOf(wesl.typeOfExpr(whole, this.#context)) ?? []
        statement.uses.push({
          start: node.start,
          end: node.end,
          variable: this.#variableOf(declaration),
          ...access,
          access: { start: whole.start, end: whole.end, scalar: other ? undefined : only?.scalar },
        })
        break
      }
      case 'component-expression':
        this.#visit(node.base, access, whole)
        this.#visit(node.access)
        break
      case 'component-member-expression':
        this.#visit(node.base, access, whole)
        break
      case 'parenthesized-expression':
        this.#visit(node.expression, access, whole)
        break
      case 'unary-expression': {
        const { value } = node.operator
        this.#visit(node.expression, value === '&' ? CHANGED : value === '*' ? access : READ)
        break
      }
      case 'binary-expression':
        this.#visit(node.left)
        this.#visit(node.right)
        statement.cost += Math.max(this.#widthOf(node.left), this.#widthOf(node.right))
        break
      case 'call-expression':
        this.#call(node)
    }
  }

  #call(node: wesl.FunctionCallExpression): void {
    const statement = this.#statement
    const ident = node.function.kind === 'ref' ? node.function.ident : node.function.name
    const name = ident.originalName
    const declared = wesl.refDecl(ident, this.#context.bindings)?.declElem
    // What is passed a pointer may write through it.
    const isPointer = (each: Node) => wesl.typeOfExpr(each, this.#context).kind === 'ptr'
    const values = node.arguments.map((each) =>
      this.#expression(each, isPointer(each) ? CHANGED : READ),
    )
    if (declared?.kind === 'fn')
      statement.calls.push({ callees: [this.functionOf(declared)], at: node.start, values })
    else if (STORING_CALL.test(name)) statement.isUnrepeatable = true
    else if (!declared && !wesl.stdType(name))
      statement.cost += builtInCost(name, Math.max(1, ...node.arguments.map(this.#widthOf)))
  }

  #variableOf(ident: wesl.DeclIdent): Variable {
    if (this.#variables.has(ident)) return this.#variables.get(ident)!
    const type = wesl.typeOfDecl(ident, this.#context)
    const node = ident.declElem!
    const variable: Variable = {
      name: type.kind === 'ptr' ? `(*${ident.originalName})` : ident.originalName,
      role: roleOf(node, type),
      components: componentsOf(type.kind === 'ptr' ? type.elem : type),
      declaredAt: node.start,
      isParameter: node.kind === 'param',
    }
    this.#variables.set(ident, variable)
    if (ident.isGlobal && 'init' in node && node.init) {
      const { init } = node
      this.#within(
        newStatement('simple', init),
        () => (variable.initializer = this.#expression(init)),
      )
    }
    return variable
  }

  #within(statement: Statement, work: () => void): void {
    const outer = this.#statement
    this.#statement = statement
    work()
    this.#statement = outer
  }

  #widthOf = (node: Node): number => componentsOf(wesl.typeOfExpr(node, this.#context))?.length ?? 2

  #textOf({ start, end }: Span): string {
    return this.#text.slice(start, end)
  }
}

function roleOf(node: wesl.DeclarationElem, type: wesl.Type): Variable['role'] {
  if (type.kind === 'ptr') return /function|private/.test(type.space) ? 'local' : 'shared'
  if (node.kind === 'var') return 'local'
  if (node.kind === 'let' || node.kind === 'param') return 'value'
  if (node.kind === 'const') return 'constant'
  const space = node.kind === 'gvar' ? node.template?.[0]?.name : undefined
  return space === 'private'
    ? 'global'
    : space === 'storage' || space === 'workgroup'
      ? 'shared'
      : 'uniform'
}

function componentsOf(abstract: wesl.Type): Component[] | null {
  const type = wesl.concretize(abstract)
  switch (type.kind) {
    case 'scalar':
      return [{ path: '', scalar: SCALARS[type.scalar] }]
    case 'vector':
      return repeated(type.size, componentsOf(type.elem))
    case 'matrix':
      return repeated(type.cols, repeated(type.rows, componentsOf(type.elem)))
    case 'array':
      return repeated(type.count ?? NaN, componentsOf(type.elem))
    case 'struct':
      return joined(type.members.map(({ name, type }) => [`.${name}`, componentsOf(type)]))
    case 'texture':
    case 'sampler':
      return []
    default:
      return null
  }
}

/** Those that are joined by that operator. */
function comparisonsIn(node: Node | undefined, joiner: string): wesl.BinaryExpression[] {
  if (node?.kind === 'parenthesized-expression') return comparisonsIn(node.expression, joiner)
  if (node?.kind !== 'binary-expression') return []
  if (node.operator.value !== joiner)
    return /^([<>]=?|[!=]=)$/.test(node.operator.value) ? [node] : []
  return [node.left, node.right].flatMap((side) => comparisonsIn(side, joiner))
}
