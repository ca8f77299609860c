// Cuts the moments for which the debugger stopped the page out of both timelines.

import { Block, type TreeRef } from '../model/block.js'
import { PAUSE_SCOPE } from '../model/drawn-frames.js'
import type { KeptTrees } from '../model/history.js'
import type { Spans } from '../model/spans.js'

interface Cut {
  startNs: number
  lengthNs: number
}

/** `overlaps` says that the GPU's times are those of passes, which hold no pause. */
export function withoutPauses(kept: KeptTrees, overlaps: boolean): KeptTrees {
  const references = [...kept.trees()]
  if (!references.some((reference) => pauseRows(reference).length > 0)) return kept
  const cpuCuts: Cut[] = []
  const copies: TreeRef[] = []
  for (const reference of references) {
    const { spans } = reference.block
    const pauses = pauseRows(reference)
    cpuCuts.push(
      ...pauses.map((row) => ({ startNs: spans.cpuStartNs[row], lengthNs: spans.cpuNs(row) })),
    )
    if (pauses[0] === reference.row) continue
    const gpuCuts = (overlaps ? [] : pauses).map((row) => ({
      startNs: spans.gpuStartNs[row],
      lengthNs: spans.gpuNs(row),
    }))
    const block = copyWithout(reference, pauses)
    const copy = block.spans
    cutTimeline(copy.timeline('cpu'), cpuCuts, 0)
    // The GPU's work ends as much earlier as the CPU's does, but can't begin before it is issued.
    const latencyNs = Math.max(copy.gpuStartNs[0] - copy.cpuStartNs[0], 0)
    const shiftNs = Math.min(totalNs(cpuCuts) - totalNs(gpuCuts), latencyNs)
    cutTimeline(copy.timeline('gpu'), gpuCuts, shiftNs || 0)
    copies.push({ ...reference, block, tree: 0, row: 0 })
  }
  return {
    ...kept,
    *trees() {
      yield* copies
    },
  }
}

function pauseRows({ block: { spans }, row: root }: TreeRef): number[] {
  const rows: number[] = []
  for (let row = root; row < root + spans.size[root]; row++) {
    if (spans.name[row] === PAUSE_SCOPE) rows.push(row)
  }
  return rows
}

function copyWithout({ block, tree, row: root }: TreeRef, pauses: number[]): Block {
  const source = block.spans
  const copy = new Block(1, source.size[root] - pauses.length)
  for (let row = root; row < root + source.size[root]; row++) {
    if (pauses.includes(row)) continue
    const inside = pauses.filter((pause) => pause > row && pause < row + source.size[row])
    copyRow(source, row, copy.spans, source.size[row] - inside.length)
  }
  copy.trees = 1
  copy.frameNumber[0] = block.frameNumber[tree]
  copy.uncertaintyNs[0] = block.uncertaintyNs[tree]
  copy.gapNs[0] = block.gapNs[tree]
  return copy
}

function copyRow(source: Spans, from: number, copy: Spans, size: number): void {
  const row = copy.length++
  copy.name[row] = source.name[from]
  copy.size[row] = size
  for (const column of ['gpuStartNs', 'gpuEndNs', 'cpuStartNs', 'cpuEndNs'] as const) {
    copy[column][row] = source[column][from]
  }
  if (source.hasPassLengths()) copy.passLengthsNs()[row] = source.passLengthsNs()[from]
  copy.counts.addRow(row, source.counts, from)
}

function cutTimeline(columns: Float64Array[], cuts: Cut[], shiftNs: number): void {
  for (const column of columns) {
    column.forEach((timeNs, row) => {
      for (const { startNs, lengthNs } of cuts) {
        column[row] -= Math.min(Math.max(timeNs - startNs, 0), lengthNs)
      }
      column[row] -= shiftNs
    })
  }
}

function totalNs(cuts: Cut[]): number {
  return cuts.reduce((total, { lengthNs }) => total + lengthNs, 0)
}
