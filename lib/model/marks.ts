import { COUNTER_NAMES, Counts, type Counter } from './counters.js'
import type { Fault } from './faults.js'

export const enum MarkKind {
  Open,
  Close,
  OpenRoot,
  /** Ends a tree. The recording's start and stop are marks of this kind too. */
  CloseRoot,
}

export const NOT_A_FRAME = -1

const INITIAL_CAPACITY = 1024

/**
 * Scope boundaries that are waiting for their GPU times. Marks are numbered from 0 for the whole
 * recording and live in a ring: mark `n` is at slot `n & mask`. Each owns the interval that runs
 * from it to the next mark.
 */
export class Marks {
  first = 0
  end = 0
  mask = INITIAL_CAPACITY - 1
  kind = new Uint8Array(INITIAL_CAPACITY)
  name = new Array<string>(INITIAL_CAPACITY).fill('')
  fault = new Array<Fault | null>(INITIAL_CAPACITY).fill(null)
  /** Set on `OpenRoot` marks only. */
  frameNumber = new Float64Array(INITIAL_CAPACITY)
  issuedMs = new Float64Array(INITIAL_CAPACITY)
  /** When the interval's result was seen; Infinity if it had none. */
  seenMs = new Float64Array(INITIAL_CAPACITY)
  gpuNs = new Float64Array(INITIAL_CAPACITY)
  /** Those of the newest mark are added only when another follows it. */
  readonly counts = new Counts(INITIAL_CAPACITY)
  /** By counter. Every draw adds to these, and finding the mark's row would cost more than that. */
  readonly #newestCounts = new Float64Array(COUNTER_NAMES.length)
  #hasNewestCounts = false

  /** Appends a mark with an empty interval, and returns its slot. */
  push(kind: MarkKind, name: string): number {
    if (this.#hasNewestCounts) this.#storeNewestCounts()
    if (this.end - this.first > this.mask) this.#grow()
    const slot = this.end++ & this.mask
    this.kind[slot] = kind
    this.name[slot] = name
    this.fault[slot] = null
    this.seenMs[slot] = Infinity
    this.gpuNs[slot] = 0
    this.counts.clearRow(slot)
    return slot
  }

  /** Adds to a count of the newest mark, and so of the innermost open scope. */
  count(counter: Counter, amount: number): void {
    this.#newestCounts[counter] += amount
    this.#hasNewestCounts = true
  }

  /** Does nothing once the mark's tree has been built. */
  countAt(mark: number, counter: Counter, amount: number): void {
    if (mark > this.first) this.counts.column(counter)[mark & this.mask] += amount
  }

  /** Does nothing once the mark's tree has been built. */
  rename(mark: number, name: string): void {
    if (mark > this.first) this.name[mark & this.mask] = name
  }

  /** The first fault found is the one reported. */
  spoil(mark: number, fault: Fault): void {
    this.fault[mark & this.mask] ??= fault
  }

  #storeNewestCounts(): void {
    const amounts = this.#newestCounts
    const slot = (this.end - 1) & this.mask
    for (let counter = 0; counter < amounts.length; counter++) {
      if (amounts[counter] !== 0) this.counts.column(counter)[slot] += amounts[counter]
      amounts[counter] = 0
    }
    this.#hasNewestCounts = false
  }

  // Writing each column twice in a row leaves every mark at its slot under the wider mask.
  #grow(): void {
    const doubled = <Column extends Uint8Array | Float64Array>(old: Column) => {
      const column = new (old.constructor as new (length: number) => Column)(old.length * 2)
      column.set(old)
      column.set(old, old.length)
      return column
    }
    this.kind = doubled(this.kind)
    this.name = this.name.concat(this.name)
    this.fault = this.fault.concat(this.fault)
    this.frameNumber = doubled(this.frameNumber)
    this.issuedMs = doubled(this.issuedMs)
    this.seenMs = doubled(this.seenMs)
    this.gpuNs = doubled(this.gpuNs)
    this.counts.resize(this.kind.length, doubled)
    this.mask = this.mask * 2 + 1
  }
}
