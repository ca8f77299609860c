// The shape of a comparison, as `diff --json` prints it.

import type { CountName } from '../../model/counters.js'
import type { TrafficName } from '../../model/fixes.js'
import type { ResourceKind } from '../../model/memory.js'
import type { CodeLine, Stack } from '../../model/stack.js'
import type { PictureChange } from '../../model/why.js'

export interface DiffSettings {
  /** The smallest change that counts, as a fraction of the base's time. */
  threshold: number
  /** The smallest change that counts, however small the scope. */
  floorMs: number
}

export type Verdict = 'slower' | 'faster' | 'same' | 'inconclusive'

/** How one time differs between the sides. Changes are fractions: 0.25 is 25% slower. */
export interface Change {
  /** As measured. Null on the side that lacks the scope. */
  baseMs: number | null
  headMs: number | null
  /** Less any drift that was taken out. Null if a side lacks the scope or the base read 0. */
  change: number | null
  interval: [low: number, high: number] | null
  changeMs: number
  verdict: Verdict | 'added' | 'removed'
  /** Of a run's frames under `diff`, and of its turns under `compare`. `mean` if only the others changed. */
  statistic: 'faster half' | 'typical turn' | 'mean'
  /** About how many runs a side would settle an inconclusive change. Null if no few would. */
  runsNeeded: number | null
}

/** Of a scope's own time in the average frame. */
export interface ScopeChange extends Change {
  path: string[]
  /** Which of a page's graphics contexts. Null if it has one. */
  context: string | null
}

/** A change with what the head's scene knows of its scope. Null if unknown. */
export interface LocatedChange extends ScopeChange {
  /** Its path in the base, if an edit changed that or its shader, and it was matched all the same. */
  editedFrom: string[] | null
  stack: Stack | null
  madeAt: Stack | null
  shaderAt: CodeLine | null
}

/** Of the sum of a context's scopes. */
export interface TotalChange extends Change {
  context: string | null
  baseRuns: number
  headRuns: number
  /** The change that most scopes share. Null if there are too few scopes to find one. */
  shared: { change: number; interval: [low: number, high: number]; isDrift: boolean } | null
}

/** Of the main thread's time in a frame, less its waits for the GPU where those are known. */
export interface CpuChange extends Change {
  context: string | null
  /** Those waits. Null if they are unknown, or next to nothing. */
  waiting: Change | null
}

/** What `compare` adds. */
export interface LiveFacts {
  loads: number
  /** Those that were paired, on each side. */
  frames: number
  /** The worst moment's. Under `--at` it says which that is. */
  picture: Picture & { atSeconds?: number }
  /** One for each second of `--at`, or else just one. */
  moments: MomentResult[]
}

/** What was found at one moment of the animation. */
export interface MomentResult {
  /** Null without `--at`. */
  atSeconds: number | null
  /** The part of the animation that was measured. Null if the pages had their own clocks. */
  seenSeconds: [from: number, to: number] | null
  /** Its rows of the report are those with one of these as their `context`. */
  contexts: (string | null)[]
  /** On the GPU's times. */
  verdict: Verdict
  picture: Picture
}

/** Of each page's canvases after the same number of frames. */
export interface Picture {
  /** `unsteady`: the base differs as much from itself, in another load. */
  verdict: PictureChange['verdict'] | 'unsteady' | 'unknown'
  /** Of the canvases' pixels. Null if unsteady or unknown. */
  changedShare: number | null
  /** Of the worst tile, from 0 to 1. Null if unsteady or unknown. */
  error: number | null
}

export interface Budget {
  /** Names joined by `>`. */
  path: string
  limitMs: number
}

export interface BudgetResult extends Budget {
  context: string | null
  headMs: number
  isBroken: boolean
}

/** Of a count, with the children's, in the average frame. */
export interface CountChange {
  path: string[]
  context: string | null
  count: CountName
  base: number
  head: number
  verdict: 'more' | 'fewer' | 'added' | 'removed'
}

/** Of what is live at the end. */
export interface MemoryChange {
  context: string | null
  baseBytes: number
  headBytes: number
  verdict: 'more' | 'less' | 'same'
  /** Largest change first. The stack is the head's. */
  resources: {
    kind: ResourceKind
    name: string
    baseBytes: number
    headBytes: number
    stack: Stack
  }[]
}

export interface AmountBudget {
  /** Null for the memory. */
  path: string | null
  count: CountName | TrafficName | 'memory'
  limit: number
}

export interface AmountBudgetResult extends AmountBudget {
  context: string | null
  head: number
  isBroken: boolean
}

/** What `--fail-on` can name. */
export const CHECKS = ['gpu', 'cpu', 'counts', 'memory'] as const
export type Check = (typeof CHECKS)[number]

/** What `diff` prints. `verdict` is on the GPU's times alone. */
export interface DiffReport extends Diff {
  scopes: LocatedChange[]
  cpu: CpuChange[]
  /** Null under `diff`. */
  live: LiveFacts | null
  budgets: BudgetResult[]
  counts: CountChange[]
  memory: MemoryChange[]
  amountBudgets: AmountBudgetResult[]
  /** Those of `--fail-on`, and those that did fail. */
  checks: Check[]
  failed: Check[]
  /** Doubts about the inputs, in words. */
  warnings: string[]
}

export interface Diff extends DiffSettings {
  verdict: Verdict
  totals: TotalChange[]
  /** Largest effect first. */
  scopes: ScopeChange[]
}
