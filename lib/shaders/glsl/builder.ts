// Turns the parser's trees into functions, with each name resolved.

import type { ShaderStage } from '../../model/edits.js'
import type { Span } from '../../model/splices.js'
import {
  builtInCost,
  type Expression,
  indexOf,
  type Loop,
  newStatement,
  numberIn,
  type ShaderFunction,
  type Statement,
  type Use,
  type Variable,
} from '../program.js'
import {
  elementOf,
  resultOfBuiltIn,
  resultOfOperator,
  scalarOf,
  type Type,
  Types,
  widthOf,
} from './types.js'

/** The parser's own types are written by hand, and don't match its trees. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Node = Record<string, any>

const BUILT_IN_VARIABLES: [name: string, Variable['role'], Type][] = [
  ['gl_FragCoord', 'input', { name: 'vec4' }],
  ['gl_PointCoord', 'input', { name: 'vec2' }],
  ['gl_VertexID', 'input', { name: 'int' }],
  ['gl_InstanceID', 'input', { name: 'int' }],
  ['gl_Position', 'global', { name: 'vec4' }],
  ['gl_PointSize', 'global', { name: 'float' }],
  ['gl_FragColor', 'global', { name: 'vec4' }],
  ['gl_FragData', 'global', { name: 'vec4', count: 1 }],
  ['gl_FragDepth', 'global', { name: 'float' }],
  ['gl_FragDepthEXT', 'global', { name: 'float' }],
]
const KINDS: Record<string, Statement['kind']> = {
  compound_statement: 'block',
  if_statement: 'branch',
  switch_statement: 'switch',
  for_statement: 'loop',
  while_statement: 'loop',
  do_statement: 'loop',
  declaration_statement: 'declaration',
  return_statement: 'return',
}

type Access = Pick<Use, 'isRead' | 'isWritten'>
const READ: Access = { isRead: true, isWritten: false }
const CHANGED: Access = { isRead: true, isWritten: true }

interface Overload {
  function: ShaderFunction
  parameters: { type: Type; access: Access }[]
  result: Type
}

export class GlslBuilder {
  /** The words ahead of the type of each `out` variable. */
  readonly outputQualifiers: Span[] = []
  readonly #text: string
  readonly #inputWords: string[]
  readonly #types = new Types()
  readonly #scopes = [new Map<string, { variable: Variable; type: Type }>()]
  readonly #overloads: Overload[] = []
  /** Of the piece that is being read. */
  #offset = 0
  #statement = newStatement('simple', { start: 0, end: 0 })
  #function: ShaderFunction | undefined

  constructor(text: string, stage: ShaderStage) {
    this.#text = text
    this.#inputWords = ['in', 'attribute', ...(stage === 'fragment' ? ['varying'] : [])]
    for (const [name, role, type] of BUILT_IN_VARIABLES) this.#declare(name, -1, role, type)
  }

  build(trees: [Node, offset: number][]): ShaderFunction[] {
    // A prototype lets a function be called ahead of its definition.
    const bodies = trees.flatMap(([node, offset]) => {
      this.#offset = offset
      if (node.type === 'function') return { node, offset, overload: this.#addOverload(node) }
      if (node.declaration) this.#declaration(node.declaration)
      return []
    })
    for (const { node, offset, overload } of bodies) {
      ;[this.#offset, this.#function] = [offset, overload.function]
      this.#inScope(() => {
        overload.function.parameters = parametersOf(node).map((each, at) => {
          const role = hasWord(each.qualifier, 'const') ? 'constant' : 'local'
          const [name, { start }] = [each.identifier?.identifier ?? '', this.#span(each)]
          const variable = this.#declare(name, start, role, overload.parameters[at].type)
          return Object.assign(variable, { isParameter: true })
        })
        overload.function.body = this.#read(node.body)
      })
    }
    return this.#overloads.map((overload) => overload.function)
  }

  #addOverload(node: Node): Overload {
    const { name, returnType } = node.prototype.header
    const result = this.#typeOf(returnType.specifier)
    const { start, end } = this.#span(returnType)
    const described = {
      type: this.#text.slice(start, end),
      components: this.#types.componentsOf(result),
    }
    const overload: Overload = {
      function: {
        name: name.identifier,
        nameAt: this.#span(name).start,
        parameters: [],
        result: result.name === 'void' ? undefined : described,
        hasOutputs: parametersOf(node).some(({ qualifier }) => hasWord(qualifier, 'out')),
        body: this.#statement,
      },
      parameters: parametersOf(node).map(({ specifier, quantifier, qualifier }) => ({
        type: this.#typeOf(specifier, quantifier),
        access: {
          isRead: !hasWord(qualifier, 'out'),
          isWritten: hasWord(qualifier, 'out', 'inout'),
        },
      })),
      result,
    }
    this.#overloads.push(overload)
    return overload
  }

  #read(node: Node): Statement {
    const outer = this.#statement
    const statement = (this.#statement = newStatement(
      KINDS[node.type] ?? 'simple',
      this.#span(node),
    ))
    const readAll = (nodes: Node[]) =>
      statement.children.push(
        ...nodes.filter(({ type }) => type !== 'keyword').map((each) => this.#read(each)),
      )
    if (statement.kind === 'declaration') this.#declaration(node.declaration)
    else if (statement.kind === 'loop') this.#inScope(() => (statement.loop = this.#loop(node)))
    else {
      const expression = node.condition ?? node.expression
      if (expression) this.#visit(expression)
      if (expression && statement.kind === 'return') statement.value = this.#span(expression)
      const cases: Node[] = node.cases?.flatMap((each: Node) => each.statements) ?? []
      this.#inScope(() =>
        readAll([node.statements, node.body, node.else, cases].flat(2).filter(Boolean)),
      )
    }
    this.#statement = outer
    return statement
  }

  #loop(node: Node): Loop {
    const statement = this.#statement
    const { init, operation, body, condition = node.expression } = node
    if (init?.type === 'declarator_list') this.#declaration(init)
    else if (init?.type) this.#visit(init)
    for (const variable of statement.declared) variable.isIndex = true
    if (condition) this.#visit(condition.initializer ?? condition)
    const update = operation ? this.#expression(operation) : undefined
    const child = this.#read(body)
    statement.children.push(child)

    const first = body.statements?.[0] ?? body
    const isBreak = (each: Node) => (each.statements?.[0] ?? each).type === 'break_statement'
    const breaksAt = first.type === 'if_statement' && isBreak(first.body) ? first.condition : null
    const uses = [
      ...statement.uses,
      ...(body.statements ? (child.children[0] ?? child) : child).uses,
    ]
    const sideOf = (side: Node): Expression => {
      const span = this.#span(side)
      return { ...span, uses: uses.filter(({ start }) => start >= span.start && start < span.end) }
    }
    return {
      body: child,
      index: update && indexOf(this.#text.slice(update.start, update.end), update.uses),
      tests: [...comparisonsIn(breaksAt, '||'), ...comparisonsIn(condition, '&&')].map(
        ({ operator, left, right }) => ({
          operator: operator.literal,
          sides: [sideOf(left), sideOf(right)],
        }),
      ),
    }
  }

  #declaration(node: Node): void {
    if (node.type === 'interface_declarator') return this.#uniformBlock(node)
    if (node.type !== 'declarator_list') return
    const { qualifiers, specifier } = node.specified_type
    const role = hasWord(qualifiers, ...this.#inputWords)
      ? 'input'
      : roleOf(qualifiers, this.#scopes.length === 1)
    if (hasWord(qualifiers, 'out'))
      this.outputQualifiers.push({
        start: this.#span(node).start,
        end: this.#span(specifier).start,
      })
    this.#typeOf(specifier)
    for (const { identifier, quantifier, initializer } of node.declarations ?? []) {
      if (!identifier) continue
      const value = initializer ? this.#expression(initializer) : undefined
      const type = this.#typeOf(specifier, quantifier)
      const variable = this.#declare(
        identifier.identifier,
        this.#span(identifier).start,
        role,
        type,
      )
      this.#statement.declared.push(Object.assign(variable, { initializer: value }))
    }
  }

  #uniformBlock({ interface_type: block, declarations, identifier }: Node): void {
    const members = this.#membersOf(declarations)
    this.#types.addStruct(block.identifier, members)
    const instance = identifier?.identifier
    const named: [string, Type][] = instance
      ? [[instance.identifier, { name: block.identifier }]]
      : [...members]
    for (const [name, type] of named) this.#declare(name, this.#span(block).start, 'uniform', type)
  }

  #membersOf(declarations: Node[]): Map<string, Type> {
    return new Map(
      declarations.flatMap(({ declaration: { specified_type: type, declarations: names } }) =>
        names.map(({ identifier, quantifier }: Node) => [
          identifier.identifier,
          this.#typeOf(type.specifier, quantifier),
        ]),
      ),
    )
  }

  #typeOf({ specifier, quantifier: ofType }: Node, ofName?: Node[]): Type {
    const isStruct = specifier.type === 'struct'
    const name = isStruct ? (specifier.typeName?.identifier ?? '') : nameOf(specifier)
    if (isStruct) this.#types.addStruct(name, this.#membersOf(specifier.declarations))
    const size = ofName?.[0] ?? ofType?.[0]
    return size ? { name, count: this.#sizeOf(size.expression) } : { name }
  }

  #sizeOf(node: Node | undefined): number {
    const span = node && (this.#find(node.identifier)?.variable.initializer ?? this.#span(node))
    return (span && numberIn(this.#text.slice(span.start, span.end))) ?? NaN
  }

  #expression(node: Node, access: Access = READ): Expression & { type: Type | undefined } {
    const { uses } = this.#statement
    const before = uses.length
    const type = this.#visit(node, access)
    return { ...this.#span(node), uses: uses.slice(before), type }
  }

  /** Notes its uses, calls and cost in the statement. */
  #visit(node: Node, access: Access = READ): Type | undefined {
    const statement = this.#statement
    switch (node.type) {
      case 'identifier':
      case 'postfix':
        return this.#access(node, access)
      case 'function_call':
        return this.#call(node)
      case 'group':
        return this.#visit(node.expression, access)
      case 'unary':
        statement.cost++
        return this.#visit(node.expression, /\+\+|--/.test(node.operator.literal) ? CHANGED : READ)
      case 'ternary':
        statement.cost++
        return [node.expression, node.left, node.right].map((each) => this.#visit(each)).at(-1)
      case 'assignment': {
        const isPlain = node.operator.literal === '='
        this.#visit(node.right)
        const type = this.#visit(node.left, { isRead: !isPlain, isWritten: true })
        statement.cost += isPlain ? 0 : widthOf(type)
        return type
      }
      case 'binary': {
        const [left, right] = [this.#visit(node.left), this.#visit(node.right)]
        statement.cost += Math.max(widthOf(left), widthOf(right))
        return resultOfOperator(node.operator.literal, left, right)
      }
    }
    return node.type.endsWith('_constant') ? { name: node.type.split('_')[0] } : undefined
  }

  /** A variable or a value, with its members and indices. */
  #access(node: Node, access: Access): Type | undefined {
    const [base, ...steps] = flattened(node)
    const found = base.type === 'identifier' ? this.#find(base.identifier) : undefined
    const isStepped = steps.some(({ type }) => type === 'literal')
    const whole: Use['access'] = this.#span(node)
    if (found) {
      const { variable } = found
      this.#statement.uses.push({
        ...this.#span(base),
        variable,
        ...(isStepped ? CHANGED : access),
        access: whole,
      })
    }
    let type = base.type === 'identifier' ? found?.type : this.#visit(base, access)
    for (const step of steps) {
      if (step.type === 'field_selection') type = this.#types.memberOf(type, nameOf(step.selection))
      if (step.type !== 'quantifier') continue
      this.#visit(step.expression)
      type = elementOf(type)
    }
    whole.scalar = scalarOf(type)
    return type
  }

  #call(node: Node): Type | undefined {
    const name = nameOf(node.identifier.specifier ?? node.identifier)
    const values = (node.args as Node[])
      .filter(({ type }) => type !== 'literal' && type !== 'keyword')
      .map((each) => this.#expression(each))
    if (node.identifier.type === 'postfix') return { name: 'int' }
    if (this.#types.isType(name))
      return node.identifier.quantifier ? { name, count: values.length } : { name }
    const fits = this.#overloads.filter(
      ({ function: callee, parameters }) =>
        callee.name === name &&
        callee !== this.#function &&
        parameters.length === values.length &&
        values.every(({ type }, at) => !type || type.name === parameters[at].type.name),
    )
    const types = values.map(({ type }) => type)
    values.forEach(({ uses: [use] }, at) => {
      const accesses = fits.map(({ parameters }) => parameters[at].access)
      const isWritten = accesses.some((each) => each.isWritten) || (name === 'modf' && at === 1)
      if (use && isWritten && use.variable.role !== 'uniform' && use.variable.role !== 'constant')
        Object.assign(use, { isWritten, isRead: accesses.some((each) => each.isRead) })
    })
    if (fits.length === 0) {
      this.#statement.cost += builtInCost(name, Math.max(1, ...types.map(widthOf)))
      return resultOfBuiltIn(name, types)
    }
    const callees = fits.map((overload) => overload.function)
    this.#statement.calls.push({ callees, at: this.#span(node).start, values })
    return fits.every(({ result }) => result.name === fits[0].result.name)
      ? fits[0].result
      : undefined
  }

  #declare(name: string, declaredAt: number, role: Variable['role'], type: Type): Variable {
    const components = this.#types.componentsOf(type)
    const isPlain = type.count === undefined && /^([iu]?vec\d|float|u?int)$/.test(type.name)
    const variable = { name, role, components, declaredAt, type: isPlain ? type.name : undefined }
    this.#scopes.at(-1)!.set(name, { variable, type })
    return variable
  }

  #find(name: string): { variable: Variable; type: Type } | undefined {
    return this.#scopes.findLast((scope) => scope.has(name))?.get(name)
  }

  #inScope(work: () => void): void {
    this.#scopes.push(new Map())
    work()
    this.#scopes.pop()
  }

  /** Without the space that follows it. The parser gives an operation no place of its own. */
  #span(node: Node): Span {
    const [first, last] = [node.left ?? node, node.right ?? node]
    if (node.type === 'binary') return { start: this.#span(first).start, end: this.#span(last).end }
    const [start, end] = [node.location.start, node.location.end].map(
      ({ offset }) => offset + this.#offset,
    )
    return { start, end: start + this.#text.slice(start, end).trimEnd().length }
  }
}

function nameOf(node: Node): string {
  return node.identifier ?? node.token ?? node.literal
}

function hasWord(qualifiers: Node[] | null | undefined, ...words: string[]): boolean {
  return (qualifiers ?? []).some(({ token }) => words.includes(token))
}

function roleOf(qualifiers: Node[] | undefined, isGlobal: boolean): Variable['role'] {
  if (hasWord(qualifiers, 'const')) return 'constant'
  if (hasWord(qualifiers, 'uniform')) return 'uniform'
  return isGlobal ? 'global' : 'local'
}

function parametersOf(node: Node): Node[] {
  const parameters: Node[] = node.prototype.parameters ?? []
  return parameters.filter(({ specifier }) => nameOf(specifier.specifier) !== 'void')
}

function flattened(node: Node): Node[] {
  return node.type === 'postfix'
    ? [...flattened(node.expression), ...flattened(node.postfix)]
    : [node]
}

/** Those that are joined by that operator. */
function comparisonsIn(node: Node | null | undefined, joiner: string): Node[] {
  if (node?.type === 'group') return comparisonsIn(node.expression, joiner)
  if (node?.type !== 'binary') return []
  if (node.operator.literal !== joiner)
    return /^([<>]=?|[!=]=)$/.test(node.operator.literal) ? [node] : []
  return [node.left, node.right].flatMap((side) => comparisonsIn(side, joiner))
}
