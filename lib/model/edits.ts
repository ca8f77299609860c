// What may be asked of a frozen frame, and what it gives back.

import { type Splice, spliced, textKey } from './splices.js'

/** What is done to some of a frame's draws. */
export type Variant =
  | 'unaltered'
  | 'leftOut'
  /** To one pixel, which leaves the work for each vertex and primitive. */
  | 'scissored'
  /** Scissored too, which leaves what a draw costs whatever it draws. */
  | 'oneTriangle'
  | 'noShader'
  /** With no position, nothing is rasterized either. */
  | 'noVertexShader'
  /** White stand-ins, and transparent black ones: a shader may stop early for either. */
  | 'smallTextures'
  | 'emptyTextures'
  /** By its `steps`, to any parts. */
  | 'fixed'

/** Their opaque draws go in the opposite order, or else those of `last` follow the others. */
export interface Reordering {
  kind: 'reorder'
  keys: string[]
  last?: string
}

export type ShaderStage = 'vertex' | 'fragment' | 'compute'

/** Puts `text`, with its splices, in place of each shader that fits. Steps for one shader add their splices up. */
export interface ShaderSwap {
  kind: 'swapShader'
  /** Each of these narrows it down: to some parts, a stage, or the shader of that `textKey`. */
  keys?: string[]
  stage?: ShaderStage
  sourceKey?: string
  /** GLSL, or a WGSL module. */
  text: string
  splices?: Splice[]
}

/** What a fix does to a frame. Several can be made together. Resources go by their ids in the frame's flow. */
export type FixStep =
  /** The keys of parts, or of their turns. */
  | { kind: 'leaveOut'; keys: string[] }
  /** Leaves out those of their draws that touch no pixel. */
  | { kind: 'cull'; keys: string[] }
  /** Turns on the culling of faces in their draws. */
  | { kind: 'cullFaces'; keys: string[] }
  /** Leaves out all that writes to them, and keeps what they hold. */
  | { kind: 'keep'; resources: string[] }
  | Reordering
  | ShaderSwap
  /** Samples it from that mip level down. */
  | { kind: 'dropLevels'; resource: string; levels: number }
  | { kind: 'resize'; resources: string[]; scale: number }
  | { kind: 'dropSamples'; resources: string[] }

export interface Edit {
  variant: Variant
  /** Those of the parts that it applies to. */
  keys: string[]
  steps?: FixStep[]
}

export function fixedBy(steps: FixStep[]): Edit {
  return { variant: 'fixed', keys: [], steps }
}

/** Of the parts whose back faces those steps cull. */
export function culledKeys(steps: FixStep[]): string[] {
  return steps.flatMap((step) => (step.kind === 'cullFaces' ? step.keys : []))
}

/** Undefined if no step is for that shader of that part. */
export function swappedSource(
  steps: FixStep[],
  key: string,
  stage: ShaderStage,
  source: string,
): string | undefined {
  const swaps = steps
    .filter((step) => step.kind === 'swapShader')
    .filter((swap) => (swap.keys?.includes(key) ?? true) && (swap.stage ?? stage) === stage)
    .filter(({ sourceKey }) => !sourceKey || sourceKey === textKey(source))
  const splices = swaps.flatMap((swap) => swap.splices ?? [])
  return swaps.length > 0 ? spliced(swaps[0].text, splices) : undefined
}

export const UNALTERED: Edit = { variant: 'unaltered', keys: [] }

/** The work of one scope in a frame, or on WebGPU, of one material or bundle in a pass. */
export interface FramePart {
  /** The same in every frame. */
  key: string
  /** As the page knows it. */
  path: string[]
  material?: string
  /** Dispatches count too. Without any, it only clears or copies. */
  draws: number
  /** Why it is left out of every replay. What it made stays as the page left it. */
  heldOut?: string
}

/** One stage of a program or a pipeline. */
export interface FrameShader {
  stage: ShaderStage
  source: string
  /** WGSL only. */
  entryPoint?: string
  /** GLSL only: those that it names, and that the browser defines. */
  macros?: string[]
  /** Of all the parts that use it. */
  keys: string[]
}

/** A shader that gives counters of 16 bits in place of its colours. The first is 1 too high, so that it shows where it ran. */
export interface CountingShader {
  swap: ShaderSwap
  /** Two fill an RGBA8 pixel, and eight an RGBA32UI one. */
  counters: 2 | 8
}

/** Which frame is wanted, and how long to wait for it. */
export interface FreezeOrder {
  /** One that has work within any of these paths. With none, any frame. */
  paths: string[][]
  /** A later one than that which is frozen. That stays frozen if the page draws no other. */
  isNext?: boolean
  maxFrames: number
  isExperiment: boolean
  /** How long to wait for each frame, while the page is free to draw it. */
  patienceMs: number
  limitMs: number
}

/** Whole replays, from an idle GPU until it is idle again. */
export interface Timings {
  /** For each edit: whether it changed any call, or why it can't be trusted. */
  outcomes: (boolean | string)[]
  /** A round has a time for each edit, taken close together. It is null for one that failed. */
  roundsMs: (number | null)[][]
  /** What one step of the page's clock comes to in those times. */
  stepMs: number
  /** For the rounds alone. */
  tookMs: number
}

export interface Coverage {
  /** Those that a scope draws to, added over the targets and passes that it draws in. */
  pixels: number
  /** Its fragments for each of those, before any discard, less those that it hides itself. */
  layers: number
}

/** The fragments of a pass that pass its own depth test. */
export interface Shading extends Coverage {
  /** As the page knows it. */
  pass: string[]
}

/** The value, or a clause that ends the sentence "There is no result, as …". */
export type Answer<Value> = { value: Value } | { fault: string }

export const NO_FRAME = 'the page drew no further frame'
export const NOT_DRAWN = "it wasn't drawn again after the recording"
export const UNFAITHFUL = 'its shaders draw something else at another size'
export const CONTEXT_LOST = 'the context was lost'

export function isWithin(path: string[], outer: string[]): boolean {
  return outer.every((name, depth) => name === path[depth])
}
