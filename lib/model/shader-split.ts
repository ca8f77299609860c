// Where the time goes inside one shader, as it is saved.

import type { ShaderStage } from './edits.js'
import type { CodeLine } from './stack.js'

export const MAX_SPLIT_CHARACTERS = 1_000_000
export const MAX_SHADER_SITES = 200
export const MAX_TREE_NODES = 400
/** What a counter can hold. */
export const MAX_RUNS = 65_534

/** From the line `from` of a compiled text, so many are those of the user's file from `line` on. */
export interface WrittenLines {
  from: number
  count: number
  file: string
  line: number
}

/** What sets a loop's count. A `number` is written in the loop itself, and has no name. */
export interface LoopBound {
  kind: 'constant' | 'uniform' | 'parameter' | 'number'
  name: string | null
  value: number | null
}

/** How often something runs for a pixel that the shader draws. */
export interface Runs {
  mean: number
  most: number
}

/** A function, a loop or a statement. Shares are of the scope's time, with and without the functions that it calls. */
export interface MeasuredSite {
  kind: 'function' | 'loop' | 'statement'
  /** Its own, or that of the function that it is in. */
  name: string
  /** Of the compiled text. */
  line: number
  share: number
  selfShare: number
  interval: [number, number]
  runs?: Runs
  bound?: LoopBound
}

/** A function or a loop, as it is reached by one path. `site` and `parent` are indices. */
export interface CallNode {
  site: number
  parent: number | null
  share: number
}

/** A part of an engine's own shader, without the other features inside it. */
export interface FeatureShare {
  engine: string
  name: string
  share: number
}

export interface ShaderSplit {
  stage: ShaderStage
  /** WebGPU: that of the pass which it belongs to. */
  material?: string
  /** As it was compiled. Empty if it was taken out. */
  source: string
  written?: WrittenLines[]
  /** The first is the entry point. */
  sites: MeasuredSite[]
  /** Parents first. */
  tree: CallNode[]
  /** Largest first. */
  features: FeatureShare[]
}

/** Undefined for a line that the user didn't write. */
export function writtenLine(written: WrittenLines[] = [], line: number): CodeLine | undefined {
  const run = written.find(({ from, count }) => line >= from && line < from + count)
  return run && { file: run.file, line: run.line + line - run.from, column: 1 }
}

/** Such as `loop in march`. */
export function siteWords({ kind, name }: Pick<MeasuredSite, 'kind' | 'name'>): string {
  return kind === 'function' ? name : `${kind} in ${name}`
}

/** What a loop's bound becomes in a fix. */
export function scaledValue(value: number, scale: number): number {
  return Math.round(value * scale)
}
