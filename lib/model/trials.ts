// What `why` asks of a page, and what each frame of its experiments gives back.

/** What is done to the draws of one scope, for one frame. */
export type Variant =
  | 'unaltered'
  | 'leftOut'
  /** To one pixel, which leaves the work for each vertex and primitive. */
  | 'scissored'
  | 'noShader'
  /** White stand-ins, and transparent black ones: a shader may stop early for either. */
  | 'smallTextures'
  | 'emptyTextures'
  /** Not timed: its fragments are counted instead of shaded. */
  | 'counted'

/** One scope whose variants take turns. */
export interface Study {
  id: number
  /** As the page knows it. Empty for the frame as a whole. */
  path: string[]
  /** WebGPU: only those draws of the pass that have this material or pipeline. */
  material?: string
  variants: Variant[]
}

export interface Coverage {
  /** Those that a scope draws to, added over the targets and passes that it draws in. */
  pixels: number
  /** Its fragments for each of those, before any discard, less those that it hides itself. */
  layers: number
}

/** What became of the attempt to alter one frame. */
export interface TrialOutcome {
  /** Those of the study that the frame held. */
  draws: number
  /** Those of them that the variant could change. */
  alteredDraws: number
  /** Why the variant can't be trusted. */
  fault?: string
  isContextLost?: boolean
  coverage?: Coverage
  /** WebGPU: what the pass drew. */
  materials?: string[]
}

/** One frame, from an idle GPU until it is idle again. */
export interface Sample extends TrialOutcome {
  studyId: number
  /** A round has one frame of each of a study's variants, close together and in a random order. */
  round: number
  variant: Variant
  /** From its first draw until the GPU was done. */
  ms: number
  /** The part of `ms` that followed its script. */
  waitMs: number
  /** All of its script. */
  cpuMs: number
}
