// Picks the functions to blame in a frame: those that took longer than they usually do, and the one
// that usually takes longest.

import type { Cause } from '../../model/stalls.js'
import { median, sum } from '../../model/statistics.js'
import { pathTo, type FunctionFrames } from './function-frames.js'
import type { CallNode } from './samples.js'

/** Samples are 4 ms apart, so less extra time than this may be chance. */
const LEAST_SPIKE_MS = 10
const LEAST_STEADY_MS = 4
/** A function that holds this much of its caller's extra time is blamed in its place. */
const SPIKE_SHARE = 0.8
/** So is each of several that are this long, and hold this much. */
const SPLIT = { ms: 50, share: 0.25 }
const STEADY_SHARE = 0.6
const LISTED_CALLEE_SHARE = 0.2

/** The time in one function and all that it calls, in one frame and the gap before it. */
export interface Spent {
  startMs: number
  ms: number
  samples: number
}
/** The key null stands for all script together. */
export type Tree = Map<CallNode | null, Spent>

/** Milliseconds by function, its callees included. */
type Weights = Map<CallNode | null, number>

export class ScriptBlame {
  readonly #functions: FunctionFrames
  readonly #usual: Weights = new Map()
  readonly #steady: CallNode | null

  constructor(trees: Tree[], functions: FunctionFrames) {
    this.#functions = functions
    const times = new Map<CallNode | null, number[]>()
    for (const tree of trees) {
      for (const [node, { ms }] of tree)
        (times.get(node) ?? times.set(node, []).get(node)!).push(ms)
    }
    // With only a frame or two, as of a load, nothing is usual.
    for (const [node, all] of trees.length > 2 ? times : []) {
      const zeros = Array<number>(trees.length - all.length).fill(0)
      if (zeros.length < all.length) this.#usual.set(node, median([...all, ...zeros]))
    }
    const [slowest] = childrenOf(null, this.#usual)
    const isNotable = slowest && this.#usual.get(slowest)! >= LEAST_STEADY_MS
    this.#steady = isNotable ? this.#owner(descend(slowest, this.#usual, STEADY_SHARE)) : null
  }

  of(tree: Tree): [Cause, Omit<Spent, 'samples'>][] {
    const extra: Weights = new Map()
    for (const [node, { ms }] of tree) {
      const extraMs = ms - (this.#usual.get(node) ?? 0)
      if (extraMs > 0) extra.set(node, extraMs)
    }
    const blamed = new Map<CallNode, number>()
    for (const child of childrenOf(null, extra)) this.#split(child, extra, blamed)
    const steady = this.#steady
    const stalls = [...blamed].map(([node, ms]): [Cause, Omit<Spent, 'samples'>] => {
      const usualMs = node === steady ? this.#usual.get(node)! : 0
      return [this.#causeOf(node, extra), { startMs: tree.get(node)!.startMs, ms: ms + usualMs }]
    })
    const spent = steady && !blamed.has(steady) && tree.get(steady)
    if (!spent) return stalls
    // Any spike below it has a stall of its own.
    const ms = Math.min(spent.ms, this.#usual.get(steady)! + LEAST_SPIKE_MS)
    return [...stalls, [this.#causeOf(steady, this.#usual), { startMs: spent.startMs, ms }]]
  }

  ofGarbage(tree: Tree): Cause {
    const weights: Weights = new Map([...tree].map(([node, { ms }]) => [node, ms]))
    const found = descend(null, weights, 0.5)
    const node = found && this.#owner(found)
    const subject = (node && this.#functions.nameOf(node)) ?? 'garbage collection'
    return { kind: 'garbage-collection', subject, stack: node ? this.#functions.stackOf(node) : [] }
  }

  #split(node: CallNode, extra: Weights, blamed: Map<CallNode, number>): void {
    const ms = extra.get(node)!
    if (ms < LEAST_SPIKE_MS) return
    const takers = childrenOf(node, extra).filter((child) => {
      const childMs = extra.get(child)!
      return childMs >= ms * SPIKE_SHARE || childMs >= Math.max(SPLIT.ms, ms * SPLIT.share)
    })
    for (const child of takers) this.#split(child, extra, blamed)
    const restMs = ms - sum(takers.map((child) => extra.get(child)!))
    const owner = this.#owner(node)
    if (restMs >= LEAST_SPIKE_MS) blamed.set(owner, (blamed.get(owner) ?? 0) + restMs)
  }

  /** The user's function that it runs under. Failing that, the nearest that is script at all. */
  #owner(node: CallNode): CallNode {
    const path = pathTo(node)
    return (
      path.findLast((each) => this.#functions.isOwn(each)) ??
      path.findLast(({ caller }) => caller) ??
      node
    )
  }

  #causeOf(node: CallNode, weights: Weights): Cause {
    const functions = this.#functions
    const slow = childrenOf(node, weights).filter(
      (child) => weights.get(child)! >= weights.get(node)! * LISTED_CALLEE_SHARE,
    )
    const callees = slow.flatMap((child) => functions.nameOf(child) ?? [])
    const inLibraries = slow.filter((child) => functions.frameOf(child)?.isLibrary)
    const isInLibrary =
      sum(inLibraries.map((child) => weights.get(child)!)) > weights.get(node)! / 2
    return {
      kind: 'script',
      subject: functions.wordsFor(node),
      stack: functions.stackOf(node),
      ...(callees.length > 0 && { callees }),
      ...(isInLibrary && { isInLibrary }),
    }
  }
}

/** Slowest first. */
function childrenOf(parent: CallNode | null, weights: Weights): CallNode[] {
  return [...weights.keys()]
    .filter((node): node is CallNode => node !== null && node.parent === parent)
    .sort((a, b) => weights.get(b)! - weights.get(a)!)
}

function descend<Start extends CallNode | null>(
  from: Start,
  weights: Weights,
  share: number,
): Start | CallNode {
  const [slowest] = childrenOf(from, weights)
  const holdsMost = slowest && weights.get(slowest)! >= weights.get(from)! * share
  return holdsMost ? descend(slowest, weights, share) : from
}
