// The strings that a script spells out. Those that are added together, or joined from an array, come as one.

import type { Node } from '@babel/types'
import { walk, type Visit } from './parse-script.js'

/** Stands for whatever is filled in as the script runs. */
export const HOLE = '\0'

export interface WrittenString {
  /** The offset of its first quote. */
  start: number
  text: string
  /** For each line of the text, an offset on the line of the script where that begins. */
  lineStarts: number[]
  /** The whole expression that gives it. */
  visit: Visit
}

export function stringsIn(tree: Node, source: string): WrittenString[] {
  const strings: WrittenString[] = []
  const taken = new Set<Node>()
  for (const visit of walk(tree)) {
    if (taken.has(visit.node)) continue
    const lines = (joinedElements(visit.node) ?? [visit.node]).map((line) => termsOf(line, taken))
    const first = lines.flat().find((term) => textOf(term) !== undefined)
    if (!first) continue
    const text = lines.map((terms) => terms.map((term) => textOf(term) ?? HOLE).join('')).join('\n')
    strings.push({
      start: first.start!,
      text,
      lineStarts: lines.flatMap((terms) => lineStartsOf(terms, source)),
      visit,
    })
  }
  return strings.sort((a, b) => a.start - b.start)
}

function lineStartsOf(terms: Node[], source: string): number[] {
  const starts = [terms[0].start!]
  let isAtStart = true
  const pieces = terms.flatMap((term): [Node, string][] =>
    term.type === 'TemplateLiteral'
      ? term.quasis.map((each, at) => [each, (at > 0 ? HOLE : '') + (each.value.cooked ?? '')])
      : [[term, textOf(term) ?? HOLE]],
  )
  for (const [{ start, end }, text] of pieces) {
    if (isAtStart) starts[starts.length - 1] = start!
    const breaks = [...source.slice(start!, end!).matchAll(/\n/g)]
    const count = text.split('\n').length - 1
    // Those that are spelt as escapes don't move on in the script.
    for (let at = 0; at < count; at++)
      starts.push(start! + (breaks.length === count ? breaks[at].index + 1 : 0))
    isAtStart = text.endsWith('\n')
  }
  return starts
}

/** The elements of `[…].join(…)`. */
function joinedElements(node: Node): Node[] | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined
  const { object, property } = node.callee
  const isOne =
    object.type === 'ArrayExpression' && property.type === 'Identifier' && property.name === 'join'
  return isOne ? object.elements.filter((element) => element !== null) : undefined
}

/** Of a sum, from the left. The sums and the strings among them are added to `taken`. */
function termsOf(root: Node, taken: Set<Node>): Node[] {
  const terms: Node[] = []
  for (const waiting = [root]; waiting.length > 0;) {
    const node = waiting.pop()!
    const isSum = node.type === 'BinaryExpression' && node.operator === '+'
    if (isSum || textOf(node) !== undefined) taken.add(node)
    if (isSum) waiting.push(node.right, node.left)
    else terms.push(node)
  }
  return terms
}

function textOf(node: Node): string | undefined {
  if (node.type === 'StringLiteral') return node.value
  if (node.type !== 'TemplateLiteral') return undefined
  return node.quasis.map(({ value }) => value.cooked ?? value.raw).join(HOLE)
}
