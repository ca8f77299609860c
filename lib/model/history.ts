import { Block, type TreeRef } from './block.js'
import { NOT_A_FRAME } from './marks.js'

/** A recording never holds more scopes than this. */
export const MAX_SCOPES = 1_000_000

const ROWS_PER_BLOCK = 4096
const MIN_TREES_PER_BLOCK = 16
const MAX_ROWS_PER_BLOCK = 65_536

/** @internal */
export interface KeptTrees {
  rows: number
  /** Nothing has aged out. */
  isWhole: boolean
  trees: () => Generator<TreeRef>
}

/** The flight recorder: the most recent frames, and the slowest of those that aged out. */
export class History {
  /** Rows in the recent trees. */
  rows = 0
  #frames = 0
  #isWhole = true
  /** The recent trees, oldest first. Only a snapshot keeps a block from being reused. */
  readonly blocks: Block[] = []
  #spare: Block | null = null
  /** One frame in each, oldest first. */
  #outliers: Block[] = []
  readonly #keepFrames: number
  readonly #keepSlowest: number

  constructor(keepFrames: number, keepSlowest: number) {
    this.#keepFrames = keepFrames
    this.#keepSlowest = keepSlowest
  }

  /** The block to write the next tree in. Call `commit` once it is written. */
  reserve(rows: number): Block {
    const last = this.blocks.at(-1)
    if (last?.fits(rows)) return last
    let block = this.#spare
    this.#spare = null
    if (!block?.fits(rows)) {
      const wanted = Math.max(MIN_TREES_PER_BLOCK, ROWS_PER_BLOCK / rows)
      block = new Block(Math.ceil(Math.min(wanted, MAX_ROWS_PER_BLOCK / rows)), rows)
    }
    this.blocks.push(block)
    return block
  }

  /** Returns false if older trees had to go early to stay within `MAX_SCOPES`. */
  commit(rows: number, isFrame: boolean): boolean {
    this.rows += rows
    if (isFrame) this.#frames++
    while (this.#frames > this.#keepFrames) this.#ageOutOldest()
    const fitted = this.rows <= MAX_SCOPES
    while (this.rows > MAX_SCOPES && this.rows > rows) this.#ageOutOldest()
    return fitted
  }

  /** The trees kept at this moment, oldest first. Recording on doesn't disturb them. */
  snapshot(): KeptTrees {
    const outliers = this.#outliers.length
    let rows = 0
    const ranges = [...this.#outliers, ...this.blocks].map((block) => {
      block.shared = true
      rows += block.spans.length - block.firstRow
      return [block, block.firstTree, block.trees, block.firstRow] as const
    })
    function* trees(): Generator<TreeRef> {
      for (const [index, [block, firstTree, endTree, firstRow]] of ranges.entries()) {
        for (let tree = firstTree, row = firstRow; tree < endTree; tree++) {
          yield { block, tree, row, outlier: index < outliers }
          row += block.spans.size[row]
        }
      }
    }
    return { rows, isWhole: this.#isWhole, trees }
  }

  #ageOutOldest(): void {
    this.#isWhole = false
    const block = this.blocks[0]
    if (block.firstTree < block.trees) {
      if (block.frameNumber[block.firstTree] !== NOT_A_FRAME) {
        this.#frames--
        this.#keepIfSlow(block)
      }
      const rows = block.spans.size[block.firstRow]
      this.rows -= rows
      block.firstRow += rows
      block.firstTree++
    } else {
      this.blocks.shift()
      if (block.shared) return
      block.clear()
      this.#spare = block
    }
  }

  #keepIfSlow(from: Block): void {
    const outliers = this.#outliers
    if (outliers.length >= this.#keepSlowest) {
      let fastest = -1
      let fastestNs = firstTreeCostNs(from)
      for (let index = 0; index < outliers.length; index++) {
        const costNs = firstTreeCostNs(outliers[index])
        if (costNs < fastestNs) {
          fastest = index
          fastestNs = costNs
        }
      }
      if (fastest < 0) return
      outliers.splice(fastest, 1)
    }
    const copy = new Block(1, from.spans.size[from.firstRow])
    copy.spans.appendTree(from.spans, from.firstRow, 0, 0)
    copy.frameNumber[0] = from.frameNumber[from.firstTree]
    copy.uncertaintyNs[0] = from.uncertaintyNs[from.firstTree]
    copy.trees = 1
    outliers.push(copy)
  }
}

function firstTreeCostNs({ spans, firstRow }: Block): number {
  return Math.max(spans.gpuNs(firstRow), spans.cpuNs(firstRow))
}
