// Under the sync timer a scope's wall time holds the CPU's work too. What is left is the wait for the GPU.

import type { Spans } from '../../model/spans.js'

/** Returns that wait, children included, for any row under `root`. */
export function gpuWaitsNs(spans: Spans, root: number): (row: number) => number {
  const { gpuStartNs, gpuEndNs, cpuStartNs, cpuEndNs, size } = spans
  /** Each start and end in order, with how far the wall clock is ahead of the CPU's there. */
  const marks: { row: number; isEnd: boolean; leadNs: number }[] = []
  const open: number[] = []
  for (let row = root; row < root + size[root]; row++) {
    marks.push({ row, isEnd: false, leadNs: gpuStartNs[row] - cpuStartNs[row] })
    open.push(row)
    while (open.length > 0 && open.at(-1)! + size[open.at(-1)!] === row + 1) {
      const ended = open.pop()!
      marks.push({ row: ended, isEnd: true, leadNs: gpuEndNs[ended] - cpuEndNs[ended] })
    }
  }
  // The lead only grows, by waiting. Where it seems to fall, an automatic scope ended with its last
  // call on the CPU's track, while its wall time ran on through the script that followed.
  const waitsNs = new Float64Array(size[root])
  let leastNs = Infinity
  for (const { row, isEnd, leadNs } of marks.reverse()) {
    leastNs = Math.min(leastNs, leadNs)
    waitsNs[row - root] += isEnd ? leastNs : -leastNs
  }
  return (row) => waitsNs[row - root]
}
