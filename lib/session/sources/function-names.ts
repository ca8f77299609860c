// The functions of a script, with the names that the user gave them. A place is looked up in the
// source itself, since a minifier may have moved it into another function.

import type { Function as FunctionNode, Node } from '@babel/types'
import { walk, type Visit } from './parse-script.js'

const FUNCTION =
  /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/
const CAST = /^(TS(As|Satisfies|NonNull)Expression|TypeCastExpression)$/
/** What may stand between a place and the function whose head it is, as `const draw = ` does. */
const LEAD = /^[^;(){}\n]*$/

interface WrittenFunction {
  start: number
  bodyStart: number
  end: number
  name: string | null
}

export class FunctionNames {
  /** Outer ones first. */
  readonly #functions: WrittenFunction[] = []
  readonly #text: string

  constructor(tree: Node, text: string) {
    this.#text = text
    for (const visit of walk(tree)) {
      if (!FUNCTION.test(visit.node.type)) continue
      const { start, end, body } = visit.node as FunctionNode
      this.#functions.push({
        start: start!,
        bodyStart: body.start!,
        end: end!,
        name: nameOf(visit),
      })
    }
  }

  /** Of the function whose body holds `offset`. Null if it has no name, or there is none. */
  at(offset: number): string | null {
    return (
      this.#functions.findLast(({ bodyStart, end }) => bodyStart <= offset && offset < end)?.name ??
      null
    )
  }

  /** The same for the function whose head is at `offset`. A bundler's wrapper is mapped to where there is none. */
  from(offset: number): string | null {
    const found = this.#functions.find(({ bodyStart }) => bodyStart > offset)
    return found && LEAD.test(this.#text.slice(offset, Math.max(found.start, offset)))
      ? found.name
      : null
  }
}

/** Of a function or a class: its own, or that of what it is assigned to. */
function nameOf(visit: Visit): string | null {
  const { node } = visit
  if ('id' in node && node.id) return keyName(node.id)
  let holder = 'key' in node ? visit : visit.parent
  while (holder && isTransparent(holder.node)) holder = holder.parent
  switch (holder?.node.type) {
    case 'VariableDeclarator':
      return keyName(holder.node.id)
    case 'AssignmentExpression':
      return assignedName(holder.node.left)
    case 'ObjectMethod':
    case 'ObjectProperty':
      return holder.node.computed ? null : keyName(holder.node.key)
    case 'ClassMethod':
    case 'ClassProperty':
    case 'ClassPrivateMethod':
    case 'ClassPrivateProperty': {
      const owner = nameOf(holder.parent!.parent!)
      const name =
        'computed' in holder.node && holder.node.computed ? null : keyName(holder.node.key)
      return name === 'constructor' ? owner : qualified(owner, name)
    }
    default:
      return null
  }
}

/** It gives back the function that it is given. */
function isTransparent(node: Node): boolean {
  return (
    CAST.test(node.type) ||
    (node.type === 'CallExpression' && assignedName(node.callee) === 'useCallback')
  )
}

function assignedName(target: Node): string | null {
  if (target.type !== 'MemberExpression') return keyName(target)
  if (target.computed) return null
  const { object, property } = target
  const isPrototype = object.type === 'MemberExpression' && keyName(object.property) === 'prototype'
  return qualified(isPrototype ? assignedName(object.object) : null, keyName(property))
}

function keyName(key: Node): string | null {
  if (key.type === 'PrivateName') return `#${key.id.name}`
  return key.type === 'Identifier' ? key.name : null
}

function qualified(owner: string | null, name: string | null): string | null {
  return owner && name ? `${owner}.${name}` : name
}
