import { Spans } from './spans.js'

/**
 * A tree is a frame, or an outermost scope outside frames, with all the scopes in it. These are stored
 * end to end, so that keeping one allocates nothing.
 */
export class Block {
  readonly spans: Spans
  trees = 0
  /** The columns below have an entry for each tree. */
  readonly frameNumber: Float64Array
  readonly uncertaintyNs: Float32Array
  /** GPU time since the previous tree; NaN if that is unknown or something was dropped between. */
  readonly gapNs: Float64Array
  /** Trees, and their rows, that have aged out from the front. */
  firstTree = 0
  firstRow = 0
  /** A snapshot reads this block, so it must not be reused. */
  shared = false

  constructor(treeCapacity: number, rowsPerTree: number) {
    this.spans = new Spans(treeCapacity * rowsPerTree)
    this.frameNumber = new Float64Array(treeCapacity)
    this.uncertaintyNs = new Float32Array(treeCapacity)
    this.gapNs = new Float64Array(treeCapacity)
  }

  fits(rows: number): boolean {
    return this.trees < this.gapNs.length && this.spans.length + rows <= this.spans.capacity
  }

  clear(): void {
    this.trees = this.firstTree = this.firstRow = this.spans.length = 0
  }
}

/**
 * One kept tree.
 * @internal
 */
export interface TreeRef {
  block: Block
  tree: number
  row: number
  outlier: boolean
}
