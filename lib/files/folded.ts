// Writes folded stacks for flamegraph.pl: each path with its self time in nanoseconds, on the GPU
// if that is known.

import type { Recording } from '../model/recording.js'
import { sum } from '../model/statistics.js'
import { InputError } from './input-error.js'
import { printable } from '../views/terminal-text.js'

const MAX_CHARACTERS = 400_000_000
/** Less than this is printed as 0. */
const MIN_SELF = 0.0005
/** The stack that is empty, and so also stands for "none". */
const TOP = 0

/** The lines, made one by one as they are asked for. Throws at once if there would be too much. */
export function writeFolded(recordings: Recording[]): Iterable<string> {
  const stacks = gatherStacks(recordings)
  const labels = labelsOf([...stacks.nameIds.keys()])
  const lineLengths = new Float64Array(stacks.length)
  const shown: number[] = []
  for (let stack = TOP + 1; stack < stacks.length; stack++) {
    lineLengths[stack] = lineLengths[stacks.parent[stack]] + labels[stacks.nameId[stack]].length + 1
    if (stacks.self[stack] >= MIN_SELF) shown.push(stack)
  }
  if (sum(shown.map((stack) => lineLengths[stack])) > MAX_CHARACTERS) {
    throw new InputError(
      'the stacks are so deep, or their names so long, that their folded form would pass the limit of 400 MB',
    )
  }
  return linesOf(shown, stacks, labels)
}

function* linesOf(shown: number[], stacks: Stacks, labels: string[]): Generator<string> {
  for (const leaf of shown) {
    const path: string[] = []
    for (let stack = leaf; stack !== TOP; stack = stacks.parent[stack]) {
      path.push(labels[stacks.nameId[stack]])
    }
    yield `${path.reverse().join(';')} ${Number(stacks.self[leaf].toFixed(3))}\n`
  }
}

/** Distinct stacks as columns, parents first. A sampled profile can have millions. */
class Stacks {
  length = TOP + 1
  readonly nameIds = new Map<string, number>()
  readonly parent: Uint32Array
  readonly nameId: Uint32Array
  readonly self: Float64Array
  /** Most stacks have one child at most, which then needs no entry in the map. */
  readonly #firstChild: Uint32Array
  readonly #otherChildren = new Map<number, number>()

  constructor(capacity: number) {
    this.parent = new Uint32Array(capacity)
    this.nameId = new Uint32Array(capacity)
    this.self = new Float64Array(capacity)
    this.#firstChild = new Uint32Array(capacity)
  }

  /** The stack that is `parent` with `name` on top. */
  enter(parent: number, name: string): number {
    if (!this.nameIds.has(name)) this.nameIds.set(name, this.nameIds.size)
    const nameId = this.nameIds.get(name)!
    const first = this.#firstChild[parent]
    if (first !== TOP && this.nameId[first] === nameId) return first
    const key = nameId * this.parent.length + parent
    const known = first === TOP ? undefined : this.#otherChildren.get(key)
    if (known !== undefined) return known

    const stack = this.length++
    this.parent[stack] = parent
    this.nameId[stack] = nameId
    if (first === TOP) this.#firstChild[parent] = stack
    else this.#otherChildren.set(key, stack)
    return stack
  }
}

function gatherStacks(recordings: Recording[]): Stacks {
  const stacks = new Stacks(1 + sum(recordings.map(({ spans }) => spans.length + 1)))
  for (const { spans, name, tracks } of recordings) {
    const open = [{ stack: recordings.length > 1 ? stacks.enter(TOP, name) : TOP, end: Infinity }]
    for (let row = 0; row < spans.length; row++) {
      while (open[open.length - 1].end <= row) open.pop()
      const parent = open[open.length - 1].stack
      const stack = stacks.enter(parent, spans.name[row])
      const total = tracks === 'cpu' ? spans.cpuNs(row) : spans.gpuNs(row)
      stacks.self[stack] += total
      if (open.length > 1) stacks.self[parent] -= total
      open.push({ stack, end: row + spans.size[row] })
    }
  }
  return stacks
}

/** A different label for each name. A name that the format can hold is its own. */
function labelsOf(names: string[]): string[] {
  const taken = new Set(names)
  const lastCopy = new Map<string, number>()
  return names.map((name) => {
    const safe = withoutSyntax(name)
    if (safe === name) return name
    let label = safe
    let copy = lastCopy.get(safe) ?? 1
    while (taken.has(label)) label = `${safe}~${++copy}`
    lastCopy.set(safe, copy)
    taken.add(label)
    return label
  })
}

/**
 * The format has no escapes. `;` parts the names, and a number after a space at the end of a stack
 * is read as a second column of counts, which would make one scope of `cascade 1` and `cascade 2`.
 */
function withoutSyntax(name: string): string {
  const label = printable(name)
    .replaceAll(';', ':')
    .replace(/\s(?=\d+(\.\d*)?\s*$)/, '_')
  return label || '""'
}
