import { Counts, type Counter } from './counters.js'
import type { Track } from './recording.js'

/**
 * Scopes as parallel columns, a row each, parents before children. A row's descendants are the
 * `size - 1` rows after it, so a tree can be copied anywhere without rewriting links.
 * Both timelines are in nanoseconds on the CPU's clock.
 */
export class Spans {
  length = 0
  readonly name: string[]
  readonly size: Uint32Array
  readonly gpuStartNs: Float64Array
  readonly gpuEndNs: Float64Array
  readonly cpuStartNs: Float64Array
  readonly cpuEndNs: Float64Array
  /** What was counted in the scope itself, without its children. */
  readonly counts: Counts
  #passLengthsNs: Float64Array | undefined

  constructor(readonly capacity: number) {
    this.name = new Array<string>(capacity).fill('')
    this.size = new Uint32Array(capacity)
    this.gpuStartNs = new Float64Array(capacity)
    this.gpuEndNs = new Float64Array(capacity)
    this.cpuStartNs = new Float64Array(capacity)
    this.cpuEndNs = new Float64Array(capacity)
    this.counts = new Counts(capacity)
  }

  /** What was counted in the whole tree at `root`. */
  countIn(root: number, counter: Counter): number {
    const column = this.counts.columns[counter]
    let total = 0
    if (column) for (let row = root; row < root + this.size[root]; row++) total += column[row]
    return total
  }

  gpuNs(row: number): number {
    return this.gpuEndNs[row] - this.gpuStartNs[row]
  }

  cpuNs(row: number): number {
    return this.cpuEndNs[row] - this.cpuStartNs[row]
  }

  /** WebGPU only: the true length of each pass. See pass-times.ts. Allocated on first use. */
  passLengthsNs(): Float64Array {
    return (this.#passLengthsNs ??= new Float64Array(this.capacity))
  }

  hasPassLengths(): boolean {
    return this.#passLengthsNs !== undefined
  }

  /** The start and end columns of one timeline. */
  timeline(track: Track): [Float64Array, Float64Array] {
    return track === 'gpu' ? [this.gpuStartNs, this.gpuEndNs] : [this.cpuStartNs, this.cpuEndNs]
  }

  /** Copies the tree at `root` to the end, moving each timeline. Returns the root's new row. */
  appendTree(source: Spans, root: number, gpuShiftNs: number, cpuShiftNs: number): number {
    const newRoot = this.length
    for (let from = root, end = root + source.size[root]; from < end; from++) {
      const row = this.length++
      this.name[row] = source.name[from]
      this.size[row] = source.size[from]
      this.gpuStartNs[row] = source.gpuStartNs[from] + gpuShiftNs
      this.gpuEndNs[row] = source.gpuEndNs[from] + gpuShiftNs
      this.cpuStartNs[row] = source.cpuStartNs[from] + cpuShiftNs
      this.cpuEndNs[row] = source.cpuEndNs[from] + cpuShiftNs
      if (source.#passLengthsNs) this.passLengthsNs()[row] = source.#passLengthsNs[from]
      this.counts.clearRow(row)
      this.counts.addRow(row, source.counts, from)
    }
    return newRoot
  }
}
