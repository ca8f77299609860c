// What is counted for each scope, beside its times. Counts pass from the marks through the spans to
// the saved file and back by this table alone, so to count one more thing is to add a row to it.

/** Each name is also the key under which a saved root holds the counts. */
export const COUNTER_NAMES = [
  'draws',
  'blockedNs',
  'primitives',
  'uploadBytes',
  'compiles',
  'unbatchedDraws',
  'unbatchedNs',
] as const

export type CounterName = (typeof COUNTER_NAMES)[number]

/** A row of `COUNTER_NAMES`. */
export type Counter = number

export const DRAWS: Counter = 0
/** Time that the main thread spent in calls which wait for the GPU. */
export const BLOCKED_NS: Counter = 1
export const PRIMITIVES: Counter = 2
export const UPLOAD_BYTES: Counter = 3
/** Programs linked, or pipelines made. */
export const COMPILE_COUNT: Counter = 4
/** Small draws in long runs that share a program and textures, and the CPU time of those runs. */
export const UNBATCHED_DRAWS: Counter = 5
export const UNBATCHED_NS: Counter = 6

/** From here on, a counter that a recording with `hasCounts` lacks is 0, so zeros need not be saved. */
export const FIRST_SPARSE: Counter = PRIMITIVES

/** Those that a report gives, and a budget can limit. */
export const REPORTED_COUNTS = ['draws', 'primitives', 'uploadBytes', 'compiles'] as const
export type CountName = (typeof REPORTED_COUNTS)[number]

/** An amount that can't be known. Every sum that holds it is unknown too, and is saved as null. */
export const UNKNOWN_COUNT = NaN

/** A column for each counter, beside the columns of the marks or the spans that own it. */
export class Counts {
  /** By counter. Allocated on first use, as most recordings count nothing. Exact up to 2^53. */
  readonly columns: (Float64Array | null)[] = COUNTER_NAMES.map(() => null)
  /** Whether any column is allocated, so that a hot path can skip them all with one test. */
  isUsed = false
  #capacity: number

  constructor(capacity: number) {
    this.#capacity = capacity
  }

  /** The counter's column, which is allocated if need be. */
  column(counter: Counter): Float64Array {
    return this.columns[counter] ?? this.#allocate(counter)
  }

  /** Readies a row for reuse. */
  clearRow(row: number): void {
    if (!this.isUsed) return
    const { columns } = this
    for (let counter = 0; counter < columns.length; counter++) {
      const column = columns[counter]
      if (column) column[row] = 0
    }
  }

  /** Adds all the counts of one row of `source` to `row`. */
  addRow(row: number, source: Counts, sourceRow: number): void {
    if (!source.isUsed) return
    const { columns } = source
    for (let counter = 0; counter < columns.length; counter++) {
      const column = columns[counter]
      if (column && column[sourceRow] !== 0) this.column(counter)[row] += column[sourceRow]
    }
  }

  /** Takes a new capacity, with the columns that `resized` makes of the old ones. */
  resize(capacity: number, resized: (column: Float64Array) => Float64Array): void {
    this.#capacity = capacity
    this.columns.forEach((column, counter) => {
      this.columns[counter] = column && resized(column)
    })
  }

  #allocate(counter: Counter): Float64Array {
    const column = new Float64Array(this.#capacity)
    this.columns[counter] = column
    this.isUsed = true
    return column
  }
}
