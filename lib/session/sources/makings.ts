// Says what a line of the app's makes, in the words that it has there: a class, or a component.

import type { Node } from '@babel/types'
import { walk } from './parse-script.js'

/** These could be for anything, so the name that the app gives one says more. */
const PLAIN_CLASS = /(Target|Texture|Framebuffer|FBO)$/
const PLAIN_NAME = /^(_|render|target|texture|frame|buffer|fbo|rt|\d)+$|^.{0,2}$/i

/** Of the innermost `new` or element around `offset`, within its function. Undefined if that says nothing. */
export function makingAt(tree: Node, offset: number): string | undefined {
  const isMaking = ({ type, start, end }: Node) =>
    /^(NewExpression|JSXElement|\w*Function\w*|\w+Method)$/.test(type) &&
    start! <= offset &&
    offset < end!
  const found = [...walk(tree)].findLast(({ node }) => isMaking(node))
  if (found?.node.type === 'JSXElement') return lastName(found.node.openingElement.name)
  if (found?.node.type !== 'NewExpression') return undefined
  const kind = lastName(found.node.callee)
  if (!kind || !PLAIN_CLASS.test(kind)) return kind
  const name = assignedName(found.parent!.node)
  return name && !PLAIN_NAME.test(name) ? name : undefined
}

function assignedName(holder: Node): string | undefined {
  if (holder.type === 'VariableDeclarator') return lastName(holder.id)
  if (holder.type === 'AssignmentExpression') return lastName(holder.left)
  return 'key' in holder ? lastName(holder.key) : undefined
}

/** `Water`, of `THREE.Water`. */
function lastName(node: Node): string | undefined {
  if (node.type === 'Identifier' || node.type === 'JSXIdentifier') return node.name
  const isMember = node.type === 'JSXMemberExpression' || node.type === 'MemberExpression'
  return isMember && !('computed' in node && node.computed) ? lastName(node.property) : undefined
}
