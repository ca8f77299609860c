// How the two sides' times are weighed against each other: as separate runs, or as turns in pairs.

import type { Run, Times } from './runs.js'
import type { Change, DiffSettings, TotalChange } from './types.js'

export type RunSides = [base: Run[], head: Run[]]

export interface Comparison {
  total: Change
  shared: TotalChange['shared']
  /** The scopes that both sides have, by `pathKey`. */
  scopes: Map<string, Change>
}

/** Each takes the runs of one context, at least one a side. */
export interface Method {
  /** `alpha` is each scope's allowance for a false alarm. */
  compareGpu(runs: RunSides, keys: string[], settings: DiffSettings, alpha: number): Comparison
  compareCpu(runs: RunSides, timesOf: (run: Run) => Times, settings: DiffSettings): Change
}
