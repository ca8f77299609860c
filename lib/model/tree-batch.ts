// Finished trees as plain lists, in which they travel from a page to the program that records it.

import type { Block } from './block.js'
import { COUNTER_NAMES } from './counters.js'
import type { History } from './history.js'
import { NOT_A_FRAME } from './marks.js'

export interface TreeBatch {
  names: string[]
  /** For each tree its own columns, then those of each row. JSON turns NaN into null. */
  values: (number | null)[]
  /** One for each row, or none if the trees are not WebGPU's. */
  passLengthsNs: number[]
}

export class TreeBatchWriter {
  rows = 0
  readonly #nameIndex = new Map<string, number>()
  readonly #values: number[] = []
  readonly #passLengthsNs: number[] = []

  /** Adds the last tree of `block`, whose root is at `root`. */
  add(block: Block, root: number): void {
    const { spans } = block
    const values = this.#values
    const tree = block.trees - 1
    const rows = spans.size[root]
    values.push(rows, block.frameNumber[tree], block.uncertaintyNs[tree], block.gapNs[tree])
    for (let row = root; row < root + rows; row++) {
      values.push(this.#indexOf(spans.name[row]), spans.size[row])
      values.push(spans.gpuStartNs[row], spans.gpuNs(row), spans.cpuStartNs[row], spans.cpuNs(row))
      for (const column of spans.counts.columns) values.push(column ? column[row] : 0)
      if (spans.hasPassLengths()) this.#passLengthsNs.push(spans.passLengthsNs()[row])
    }
    this.rows += rows
  }

  finish(): TreeBatch {
    const names = [...this.#nameIndex.keys()]
    return { names, values: this.#values, passLengthsNs: this.#passLengthsNs }
  }

  #indexOf(name: string): number {
    const index = this.#nameIndex.get(name) ?? this.#nameIndex.size
    this.#nameIndex.set(name, index)
    return index
  }
}

/** Adds a batch's trees to `history`. Returns false if older ones had to go to make room. */
export function readTreeBatch(batch: TreeBatch, history: History): boolean {
  const { names, values, passLengthsNs } = batch
  let rowsRead = 0
  let hasFitted = true
  let position = 0
  const next = () => values[position++] ?? NaN
  while (position < values.length) {
    const rows = next()
    const block = history.reserve(rows)
    const { spans } = block
    const tree = block.trees++
    block.frameNumber[tree] = next()
    block.uncertaintyNs[tree] = next()
    block.gapNs[tree] = next()
    for (let count = 0; count < rows; count++) {
      const row = spans.length++
      spans.name[row] = names[next()]
      spans.size[row] = next()
      spans.gpuStartNs[row] = next()
      spans.gpuEndNs[row] = spans.gpuStartNs[row] + next()
      spans.cpuStartNs[row] = next()
      spans.cpuEndNs[row] = spans.cpuStartNs[row] + next()
      if (passLengthsNs.length > 0) spans.passLengthsNs()[row] = passLengthsNs[rowsRead++]
      spans.counts.clearRow(row)
      for (let counter = 0; counter < COUNTER_NAMES.length; counter++) {
        const amount = next()
        if (amount !== 0) spans.counts.column(counter)[row] = amount
      }
    }
    if (!history.commit(rows, block.frameNumber[tree] !== NOT_A_FRAME)) hasFitted = false
  }
  return hasFitted
}
