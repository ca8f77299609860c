// Which scopes the table lists, and in what order.

import type { ScopeView } from '../view-types.js'

export interface Arrangement {
  /** A column, the name, or null for the order of execution. */
  sortBy: number | 'name' | null
  isAscending: boolean
  filter: string
  isFlat: boolean
  folded: ReadonlySet<number>
}

export interface Row {
  scope: number
  depth: number
  isParent: boolean
}

export function arrange(scopes: ScopeView[], arrangement: Arrangement): Row[] {
  const { isFlat, folded, filter } = arrangement
  const matches = matchesOf(scopes, filter)
  const order = scopes.map((_, index) => index).sort(comparator(scopes, arrangement))
  if (isFlat) {
    return order.flatMap((scope) => (matches[scope] ? { scope, depth: 0, isParent: false } : []))
  }
  const isKept = [...matches]
  for (let scope = scopes.length - 1; scope >= 0; scope--) {
    if (isKept[scope]) isKept[scopes[scope].parent ?? scope] = true
  }
  const children = new Map<number | null, number[]>()
  for (const scope of order.filter((scope) => isKept[scope])) {
    const { parent } = scopes[scope]
    if (!children.has(parent)) children.set(parent, [])
    children.get(parent)!.push(scope)
  }
  const rowsUnder = (parent: number | null, depth: number): Row[] =>
    (children.get(parent) ?? []).flatMap((scope) => [
      { scope, depth, isParent: children.has(scope) },
      ...(folded.has(scope) ? [] : rowsUnder(scope, depth + 1)),
    ])
  return rowsUnder(null, 0)
}

/** Each word must be in its path, its materials, or the lines that draw it. */
function matchesOf(scopes: ScopeView[], filter: string): boolean[] {
  const words = filter.toLowerCase().split(/[\s>›]+/)
  const paths: string[] = []
  return scopes.map(({ name, parent, keywords }, index) => {
    paths[index] = `${parent === null ? '' : paths[parent]} ${name}`
    const text = `${paths[index]} ${keywords}`
    return words.every((word) => text.toLowerCase().includes(word))
  })
}

function comparator(scopes: ScopeView[], { sortBy, isAscending }: Arrangement) {
  const sign = isAscending ? 1 : -1
  const { compare } = new Intl.Collator(undefined, { numeric: true })
  return (a: number, b: number): number => {
    const apart = Number(scopes[a].isOutsideFrames) - Number(scopes[b].isOutsideFrames)
    if (apart !== 0 || sortBy === null) return apart
    if (sortBy === 'name') return sign * compare(scopes[a].name, scopes[b].name)
    const [first, second] = [a, b].map((scope) => scopes[scope].cells[sortBy][0])
    if (first === null || second === null) return Number(first === null) - Number(second === null)
    return sign * (first - second)
  }
}
