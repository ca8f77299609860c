import { Spans } from './spans.js'

/** Whole units stored end to end, so that keeping a unit allocates nothing. */
export class Block {
  readonly spans: Spans
  units = 0
  /** The columns below have an entry for each unit. */
  readonly frameNumber: Float64Array
  readonly uncertaintyNs: Float32Array
  /** GPU time since the previous unit; NaN if that is unknown or something was dropped between. */
  readonly gapNs: Float64Array
  /** Units, and their rows, that have aged out from the front. */
  firstUnit = 0
  firstRow = 0
  /** A snapshot reads this block, so it must not be reused. */
  shared = false

  constructor(unitCapacity: number, rowsPerUnit: number) {
    this.spans = new Spans(unitCapacity * rowsPerUnit)
    this.frameNumber = new Float64Array(unitCapacity)
    this.uncertaintyNs = new Float32Array(unitCapacity)
    this.gapNs = new Float64Array(unitCapacity)
  }

  fits(rows: number): boolean {
    return this.units < this.gapNs.length && this.spans.length + rows <= this.spans.capacity
  }

  clear(): void {
    this.units = this.firstUnit = this.firstRow = this.spans.length = 0
  }
}

/**
 * One kept unit.
 * @internal
 */
export interface UnitRef {
  block: Block
  unit: number
  row: number
  outlier: boolean
}
