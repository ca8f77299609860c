// Gathers the timings of one scope or material, and says what is still worth trying on it.

import type { Estimate } from '../../model/why.js'
import type { Variant, Coverage, Timings } from '../../model/edits.js'
import type { Experimented } from '../../model/why.js'
import { type ScopeFacts, type Round, judge } from './cause.js'
import { estimate, marginOf } from './estimate.js'

export const FEWEST_ROUNDS = 6
/** A saving is settled to within this share of itself, or else of the frame. */
const MARGIN = { ofSaving: 0.04, ofFrame: 0.006 }
/** One that surely saves less of the frame is not worth more rounds. */
const NEGLIGIBLE_SHARE = 0.025
const ROUNDS_FOR_CAUSE = 30
/** Until a saving is known to within this share of itself, none of its parts can stand out. */
const MARGIN_FOR_CAUSE = 0.25
const FOR_SAVING: Variant[] = ['unaltered', 'leftOut']
const FOR_CAUSE: Variant[] = [
  ...FOR_SAVING,
  'scissored',
  'noShader',
  'smallTextures',
  'emptyTextures',
]
const FOR_VERTICES: Variant[] = [...FOR_SAVING, 'scissored', 'noVertexShader']
const VARIANT_WORDS: Record<Variant | 'counted', string> = {
  unaltered: 'timing it',
  leftOut: 'leaving it out',
  scissored: 'the scissor',
  oneTriangle: 'with one triangle for each draw',
  noShader: 'skipping its fragment shader',
  noVertexShader: 'skipping its vertex shader',
  smallTextures: 'shrinking its textures',
  emptyTextures: 'shrinking its textures',
  fixed: 'the fix',
  counted: 'counting its pixels',
}

export class Experiment {
  coverage: Coverage | undefined
  isCounted = false
  readonly #facts: ScopeFacts
  readonly #isOneOfMany: boolean
  readonly #rounds: Round[] = []
  readonly #faults = new Map<keyof typeof VARIANT_WORDS, string>()
  /** Those that had nothing to alter, as in compute work. */
  readonly #idle = new Set<Variant>()
  #result: Experimented | null = null

  /** A pass's materials, `isOneOfMany`, have no times of their own, so the expensive ones must be found first. */
  constructor(
    readonly keys: string[],
    facts: ScopeFacts,
    isOneOfMany: boolean = false,
  ) {
    this.#facts = facts
    this.#isOneOfMany = isOneOfMany
  }

  /** A string says why it couldn't be counted. */
  addCoverage(coverage: Coverage | string | undefined): void {
    this.isCounted = true
    if (typeof coverage === 'string') this.#faults.set('counted', coverage)
    else this.coverage = coverage
  }

  add(variants: Variant[], { outcomes, roundsMs, stepMs }: Timings): void {
    variants.forEach((variant, at) => {
      const outcome = outcomes[at]
      if (typeof outcome === 'string') this.#faults.set(variant, outcome)
      else if (!outcome && variant !== 'unaltered') this.#idle.add(variant)
    })
    for (const timesMs of roundsMs) {
      const round: Round = { stepMs }
      variants.forEach((variant, at) => (round[variant] = timesMs[at] ?? undefined))
      // A scissor can't split compute work. Any other variant that is idle had nothing to take away.
      if (this.#idle.has('scissored')) round.scissored = undefined
      this.#rounds.push(round)
    }
    this.#result = judge(this.#rounds, { ...this.#facts, coverage: this.coverage })
  }

  /** Empty once it is settled. */
  nextVariants(): Variant[] {
    if (this.#faults.has('leftOut') || this.#idle.has('leftOut')) return []
    return this.#wanted().filter((variant) => !this.#faults.has(variant))
  }

  rounds(): number {
    return this.#roundsWith('leftOut')
  }

  /** Of the replays that its variants were compared with. */
  unalteredMs(): number | undefined {
    return estimate(this.#rounds.map(({ unaltered }) => unaltered!))?.ms
  }

  result(): Experimented | null {
    return this.#result
  }

  /** Its saving's margin, over the one at which it is settled. Undefined until it has had its first rounds. */
  vagueness(): number | undefined {
    if (this.rounds() < FEWEST_ROUNDS) return undefined
    const { saved } = this.#result!
    return marginOf(saved) / settledMarginMs(saved, this.unalteredMs()!)
  }

  /** What was discarded or could not be measured, as clauses. */
  problems(): string[] {
    return [
      ...new Set(
        [...this.#faults].map(
          ([variant, fault]) => `${VARIANT_WORDS[variant]} was discarded, as ${fault}`,
        ),
      ),
    ]
  }

  #wanted(): Variant[] {
    if (this.rounds() < FEWEST_ROUNDS) return this.#isOneOfMany ? FOR_SAVING : FOR_CAUSE
    const { saved, cause, parts } = this.#result!
    const frameMs = this.unalteredMs()!
    if (saved.interval[1] < frameMs * NEGLIGIBLE_SHARE) return []
    const hasParts = saved.interval[0] > 0 && !this.#idle.has('scissored')
    const lacks = (variant: Variant, rounds: number) =>
      !this.#faults.has(variant) && this.#roundsWith(variant) < rounds
    const isMostlyGeometry = parts.geometry && parts.geometry.ms > saved.ms / 2
    if (hasParts && isMostlyGeometry && lacks('noVertexShader', FEWEST_ROUNDS)) return FOR_VERTICES
    const seeksCause = !cause && marginOf(saved) <= saved.ms * MARGIN_FOR_CAUSE
    if (hasParts && lacks('scissored', seeksCause ? ROUNDS_FOR_CAUSE : FEWEST_ROUNDS))
      return FOR_CAUSE
    return isSettled(saved, frameMs) ? [] : FOR_SAVING
  }

  #roundsWith(variant: Variant): number {
    return this.#rounds.filter((round) => round[variant] !== undefined).length
  }
}

export function isSettled(saved: Estimate, frameMs: number): boolean {
  return marginOf(saved) <= settledMarginMs(saved, frameMs)
}

function settledMarginMs(saved: Estimate, frameMs: number): number {
  return Math.max(saved.ms * MARGIN.ofSaving, frameMs * MARGIN.ofFrame)
}
