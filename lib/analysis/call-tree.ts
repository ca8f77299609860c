// Adds up the scopes of a recording by path. Reports, the overlay and `diff` all read this tree.

import { COUNTER_NAMES } from '../model/counters.js'
import type { Root } from '../model/recording.js'
import type { Spans } from '../model/spans.js'

/** Each row of a report carries its whole path, so output grows with the square of the depth. */
export const MAX_REPORT_DEPTH = 256

/** Notified of each new path while it still costs little. It may throw, to refuse the work. */
export type OnPath = (node: PathNode) => void

/** One path through the scopes. Its lists have an entry for each sample that holds it. */
export class PathNode {
  // A node is made for its first sample. Pushing that onto empty lists would reserve room for 16
  // more, which a million paths that are each seen once can't afford.
  readonly gpuNs = [0]
  readonly gpuSelfNs = [0]
  readonly cpuNs = [0]
  readonly cpuSelfNs = [0]
  readonly latencyNs = [0]
  /** How many of the first entries come from outliers. */
  outliers = 0
  /** The entries that come from hitches. */
  hitches: Set<number> | undefined
  /** Totals, over outliers alone until an ordinary sample comes. */
  calls = 0
  /** By counter, the children's included. */
  readonly counts = COUNTER_NAMES.map(() => 0)
  lastSample = -1
  lastTree = -1
  /** Children form a list in the order of execution. A new one goes after the latest one seen. */
  firstChild: PathNode | undefined
  latestChild: PathNode | undefined
  nextSibling: PathNode | undefined
  readonly depth: number
  /** Made for a second child. */
  #children: Map<string, PathNode> | undefined
  #path: string[] | undefined

  constructor(
    readonly parent: PathNode | null,
    readonly name: string,
  ) {
    this.depth = parent ? parent.depth + 1 : 0
  }

  get path(): string[] {
    return (this.#path ??= this.parent ? this.parent.path.concat(this.name) : [])
  }

  findChild(name: string): PathNode | undefined {
    if (this.#children) return this.#children.get(name)
    return this.firstChild?.name === name ? this.firstChild : undefined
  }

  addChild(name: string): PathNode {
    const child = new PathNode(this, name)
    if (this.firstChild) {
      this.#children ??= new Map([[this.firstChild.name, this.firstChild]])
      this.#children.set(name, child)
    }
    child.nextSibling = this.latestChild ? this.latestChild.nextSibling : this.firstChild
    if (this.latestChild) this.latestChild.nextSibling = child
    else this.firstChild = child
    this.latestChild = child
    return child
  }

  /** Makes the last entry of each list that of a new sample. */
  beginSample(sample: number, isOutlier: boolean, latencyNs: number): void {
    if (this.lastSample >= 0) {
      this.gpuNs.push(0)
      this.gpuSelfNs.push(0)
      this.cpuNs.push(0)
      this.cpuSelfNs.push(0)
    }
    const entry = this.gpuNs.length - 1
    this.lastSample = sample
    this.latencyNs[entry] = latencyNs
    if (isOutlier) {
      this.outliers++
    } else if (entry === this.outliers) {
      this.calls = 0
      this.counts.fill(0)
    }
  }

  /** Everything below this node, parents first. */
  descendants(found: PathNode[] = []): PathNode[] {
    for (let child = this.firstChild; child; child = child.nextSibling) {
      found.push(child)
      child.descendants(found)
    }
    return found
  }
}

/** The length of all the names in its path. */
export function pathCharactersOf({ parent, name }: PathNode): number {
  return parent ? pathCharactersOf(parent) + name.length : 0
}

/** Adds up the calls that share a path, sample by sample. Outliers must be added first. */
export class CallTree {
  readonly top = new PathNode(null, '')
  /** Some scopes lay below `maxDepth`. */
  isTruncated = false
  #isHitch: boolean | undefined
  #sample = 0
  #tree = 0
  readonly maxDepth: number
  readonly #onPath: OnPath | undefined

  constructor(maxDepth: number = MAX_REPORT_DEPTH, onPath?: OnPath) {
    this.maxDepth = maxDepth
    this.#onPath = onPath
  }

  /** Adds the tree at `root` as one sample. */
  add(spans: Spans, root: number, isOutlier: boolean): void {
    this.#sample++
    this.#tree++
    this.#visit(spans, root, this.top, isOutlier, true)
  }

  /** Adds an ordinary root, yielding after each sample. Under a `profile`, each child is one. */
  *addRoot(spans: Spans, root: number, kind: Root['kind'], isHitch?: boolean): Generator<void> {
    this.#sample++
    this.#tree++
    this.#isHitch = isHitch
    const node = this.#visit(spans, root, this.top, false, kind !== 'profile')!
    yield
    if (kind !== 'profile') return
    for (let child = root + 1; child < root + spans.size[root]; child += spans.size[child]) {
      this.#sample++
      this.#visit(spans, child, node, false, true)
      yield
    }
  }

  #visit(
    spans: Spans,
    row: number,
    parent: PathNode,
    isOutlier: boolean,
    descends: boolean,
  ): PathNode | undefined {
    if (parent.depth >= this.maxDepth) {
      this.isTruncated = true
      return undefined
    }
    let node = parent.findChild(spans.name[row])
    if (!node) {
      node = parent.addChild(spans.name[row])
      this.#onPath?.(node)
    }
    if (node.lastTree !== this.#tree) {
      node.lastTree = this.#tree
      node.latestChild = undefined
      if (parent !== this.top) parent.latestChild = node
    }
    if (node.lastSample !== this.#sample) {
      const latencyNs = Math.max(spans.gpuStartNs[row] - spans.cpuStartNs[row], 0)
      node.beginSample(this.#sample, isOutlier, latencyNs)
    }
    const end = row + spans.size[row]
    let gpuSelfNs = spans.gpuNs(row)
    let cpuSelfNs = spans.cpuNs(row)
    for (let child = row + 1; child < end; child += spans.size[child]) {
      gpuSelfNs -= spans.gpuNs(child)
      cpuSelfNs -= spans.cpuNs(child)
      if (descends) this.#visit(spans, child, node, isOutlier, true)
    }
    const entry = node.gpuNs.length - 1
    node.gpuNs[entry] += spans.gpuNs(row)
    node.cpuNs[entry] += spans.cpuNs(row)
    node.gpuSelfNs[entry] += Math.max(gpuSelfNs, 0)
    node.cpuSelfNs[entry] += Math.max(cpuSelfNs, 0)
    if (this.#isHitch) (node.hitches ??= new Set()).add(entry)
    node.calls++
    if (spans.counts.isUsed) addCounts(node, spans, row)
    return node
  }
}

/** Adds what was counted in the whole tree at `root`, levels that aren't listed included. */
function addCounts(node: PathNode, spans: Spans, root: number): void {
  const end = root + spans.size[root]
  spans.counts.columns.forEach((column, counter) => {
    if (!column) return
    for (let row = root; row < end; row++) node.counts[counter] += column[row]
  })
}
