// What the experiments of `why` found, as it is saved.

import type { Coverage } from './trials.js'

export const CAUSES = ['geometry', 'overdraw', 'shader', 'textures'] as const
export type ScopeCause = (typeof CAUSES)[number]

export const MAX_STUDIED_SCOPES = 50
export const MAX_STUDIED_MATERIALS = 12

/** A difference between whole frames, with its 95% interval. */
export interface Estimate {
  ms: number
  interval: [number, number]
}

/** Those that could be measured. `fragments` is the other three together, all but the geometry. */
export type Parts = Partial<Record<ScopeCause | 'fragments', Estimate>>

export interface Experimented {
  /** With it left out. */
  saved: Estimate
  cause: ScopeCause | null
  parts: Parts
}

export interface ScopeWhy extends Experimented {
  path: string[]
  /** How many pairs of frames are behind `saved`. */
  rounds: number
  coverage?: Coverage
  /** WebGPU: the same for each material or pipeline of the pass. */
  materials?: (Experimented & { name: string })[]
}

export interface Why {
  /** An unaltered frame, from its first draw until the GPU was done. */
  frameMs: number
  /** Its script. */
  cpuMs: number
  isCpuBound: boolean
  scopes: ScopeWhy[]
  /** `from` and `to` are pixel ratios. */
  resolution?: { from: number; to: number; saved: Estimate }
  antialiasing?: { saved: Estimate }
  /** What was not measured or was discarded, and why. */
  notes: string[]
}
