// What the experiments of `why` found, as it is saved.

import type { Coverage } from './edits.js'
import type { ShaderSplit } from './shader-split.js'

export const CAUSES = ['geometry', 'overdraw', 'shader', 'textures'] as const
export type ScopeCause = (typeof CAUSES)[number]

export const MAX_STUDIED_SCOPES = 50
export const MAX_STUDIED_MATERIALS = 12

/** A difference between whole frames, with its 95% interval. */
export interface Estimate {
  ms: number
  interval: [number, number]
}

/** Those that could be measured. `fragments` is the other three together, all but the geometry. `vertexShader` is a part of that. */
export type Parts = Partial<Record<ScopeCause | 'fragments' | 'vertexShader', Estimate>>

/** The canvas with a change, against the canvas without. */
export interface PictureChange {
  verdict: 'same' | 'close' | 'changed'
  /** Of the pixels. */
  changedShare: number
  /** The mean difference in the tile where that is largest: 0 for equal pictures, and 1 at worst. */
  error: number
}

export interface Experimented {
  /** With it left out. */
  saved: Estimate
  cause: ScopeCause | null
  parts: Parts
}

export interface ScopeWhy extends Experimented {
  path: string[]
  /** How many pairs of replays are behind `saved`. */
  rounds: number
  coverage?: Coverage
  /** WebGPU: the same for each material or pipeline of the pass. */
  materials?: (Experimented & { name: string })[]
  /** Only the slowest shaders are split. */
  shader?: ShaderSplit
}

export interface Why {
  /** An unaltered replay of a frame, until the GPU was done. */
  frameMs: number
  /** The page's script, in a frame. */
  cpuMs: number
  isCpuBound: boolean
  scopes: ScopeWhy[]
  /** `from` and `to` are pixel ratios. These two have no picture if it took a copy of the page to try them. */
  resolution?: { from: number; to: number; saved: Estimate; picture?: PictureChange }
  antialiasing?: { saved: Estimate; picture?: PictureChange }
  /** What was not measured or was discarded, and why. */
  notes: string[]
}

/** A scope is given by its name or its path, such as `canvas > Mist`. The shader is GLSL, or a WGSL module. */
export type Change = { leaveOut: string } | { scope: string; fragmentShader: string }

export interface TriedChange {
  saved: Estimate
  /** Null if the replay can't show it, as when the page set up its targets before the profiler came. */
  picture: PictureChange | null
}

export function scaledBy({ ms, interval: [low, high] }: Estimate, scale: number): Estimate {
  return { ms: ms * scale, interval: [low * scale, high * scale] }
}
