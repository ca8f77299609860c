// WebGPU passes can overlap, and on some GPUs a pass's length includes its wait for earlier ones. So
// each is billed the time that it adds: the part of it that no pass which finished earlier covers.
//
// As measured, a childless scope has its true start, is as wide as the time that it adds, and has
// its true length in `passLengthsNs`. Any other starts with its first pass, and is as wide as its
// children together. Children are in the order of finishing. pass-stack.ts makes a stack of this.

import { Coverage } from './coverage.js'
import { appendSorted, childrenOf } from './sort-scopes.js'
import type { Spans } from './spans.js'
import { sum } from './statistics.js'

export const ESTIMATE = ' (estimate)'

export function isEstimate(name: string): boolean {
  return name.endsWith(ESTIMATE)
}

export function leavesOf({ size }: Spans, root: number): number[] {
  const leaves: number[] = []
  for (let row = root; row < root + size[root]; row++) if (size[row] === 1) leaves.push(row)
  return leaves
}

/** The childless rows of a tree that took time. */
export function timedLeaves(spans: Spans, root: number, withEstimates: boolean): number[] {
  const lengthsNs = spans.passLengthsNs()
  return leavesOf(spans, root).filter(
    (row) => lengthsNs[row] > 0 && (withEstimates || !isEstimate(spans.name[row])),
  )
}

export function trueEndNs(spans: Spans, leaf: number): number {
  return spans.gpuStartNs[leaf] + spans.passLengthsNs()[leaf]
}

/** Of two that finish at one tick of the clock, the one that began later was waiting. */
export function sortedByFinish(spans: Spans, leaves: number[]): number[] {
  return [...leaves].sort(
    (a, b) =>
      trueEndNs(spans, a) - trueEndNs(spans, b) || spans.gpuStartNs[a] - spans.gpuStartNs[b],
  )
}

/** The time in which any of these passes ran. */
export function unionNs(spans: Spans, leaves: number[]): number {
  const coverage = new Coverage()
  return sum(
    sortedByFinish(spans, leaves).map((row) =>
      coverage.add(spans.gpuStartNs[row], trueEndNs(spans, row)),
    ),
  )
}

/** Sets every parent in a tree from its children. A frame's time leaves out the estimates. */
export function sumParents(spans: Spans, root: number, isFrame: boolean): void {
  const lengthsNs = spans.passLengthsNs()
  let estimatesNs = 0
  for (let row = root + spans.size[root] - 1; row >= root; row--) {
    if (spans.size[row] === 1) {
      if (isEstimate(spans.name[row])) estimatesNs += spans.gpuNs(row)
      continue
    }
    let startNs = Infinity
    let widthNs = isFrame && row === root ? -estimatesNs : 0
    for (const child of childrenOf(spans, row)) {
      widthNs += spans.gpuNs(child)
      const hasRun = spans.gpuNs(child) > 0 || lengthsNs[child] > 0
      if (hasRun) startNs = Math.min(startNs, spans.gpuStartNs[child])
    }
    spans.gpuStartNs[row] = startNs < Infinity ? startNs : spans.gpuStartNs[row + 1]
    spans.gpuEndNs[row] = spans.gpuStartNs[row] + widthNs
    lengthsNs[row] = 0
  }
}

/**
 * Copies a tree to the end of `target`, in the order of finishing. `rankOf` a childless row is its
 * place in that order, or undefined if it had no work: it then stays behind the scope before it.
 * A parent is never split, even if others ran between its passes. It goes where its last finished.
 */
export function appendInFinishOrder(
  target: Spans,
  source: Spans,
  root: number,
  rankOf: (leaf: number) => number | undefined,
): void {
  const NO_WORK = -Number.MAX_VALUE
  const ranks = new Float64Array(source.size[root]).fill(NO_WORK)
  for (let row = root + source.size[root] - 1; row >= root; row--) {
    if (source.size[row] === 1) ranks[row - root] = rankOf(row) ?? NO_WORK
    let previousRank = NO_WORK
    for (const child of childrenOf(source, row)) {
      if (ranks[child - root] === NO_WORK) ranks[child - root] = previousRank
      previousRank = ranks[child - root]
      ranks[row - root] = Math.max(ranks[row - root], previousRank)
    }
  }
  appendSorted(target, source, root, (row) => ranks[row - root])
}
