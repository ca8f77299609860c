// Gathers the samples of one scope, and says what is still worth trying on it.

import type { Coverage, Sample, Study, Variant } from '../../model/trials.js'
import type { Experimented } from '../../model/why.js'
import { judge, type Round, type ScopeFacts } from './cause.js'
import { estimate, marginOf } from './estimate.js'

export const FEWEST_ROUNDS = 6
/** A saving is settled to within this share of itself, or else of the frame. */
const MARGIN = { ofSaving: 0.04, ofFrame: 0.01 }
/** A scope that saves less than this share of the frame, or this time, gets only so many rounds. */
const SMALL = { share: 0.1, ms: 1, rounds: 12 }
const ROUNDS_FOR_CAUSE = 40
const MAX_ABSENCES = 2
/** A variant that has changed no draw in so many frames is the unaltered frame. */
const MAX_IDLE_FRAMES = 2

const FOR_SAVING: Variant[] = ['unaltered', 'leftOut']

const VARIANT_WORDS: Record<Variant, string> = {
  unaltered: 'timing it',
  leftOut: 'leaving it out',
  scissored: 'the scissor',
  noShader: 'skipping its fragment shader',
  smallTextures: 'shrinking its textures',
  emptyTextures: 'shrinking its textures',
  counted: 'counting its pixels',
}

export class Experiment {
  readonly id: number
  coverage: Coverage | undefined
  /** WebGPU: what the pass has been seen to draw. */
  readonly materials = new Set<string>()
  readonly #study: Study
  readonly #facts: ScopeFacts
  readonly #rounds = new Map<number, Round>()
  readonly #faults = new Map<Variant, string>()
  readonly #idleFrames = new Map<Variant, number>()
  readonly #effective = new Set<Variant>(['unaltered'])
  #absences = 0

  constructor(study: Study, facts: ScopeFacts) {
    this.id = study.id
    this.#study = study
    this.#facts = facts
  }

  /** Passes over those of other studies. */
  add(sample: Sample): void {
    const { studyId, round, variant, ms, draws, alteredDraws, fault } = sample
    if (studyId !== this.#study.id) return
    if (fault) return void this.#faults.set(variant, fault)
    this.#absences = draws === 0 ? this.#absences + 1 : 0
    if (draws === 0) return
    for (const material of sample.materials ?? []) this.materials.add(material)
    if (variant === 'counted') return void (this.coverage = sample.coverage)
    if (alteredDraws > 0) this.#effective.add(variant)
    else this.#idleFrames.set(variant, (this.#idleFrames.get(variant) ?? 0) + 1)
    this.#rounds.set(round, { ...this.#rounds.get(round), [variant]: ms })
  }

  /** Null once it is settled. */
  nextStudy(frameMs: number): Study | null {
    if (this.#absences >= MAX_ABSENCES || this.#faults.has('leftOut')) return null
    const variants = this.#study.variants.filter(
      (variant) =>
        !this.#faults.has(variant) &&
        !this.#isIdle(variant) &&
        !(variant === 'counted' && this.coverage),
    )
    const rounds = this.rounds()
    const result = rounds >= FEWEST_ROUNDS ? this.result() : null
    // A pass's materials have no times of their own, so the expensive ones must be found first.
    const isUnproven =
      this.#study.material !== undefined && !(result && result.saved.interval[0] > 0)
    if (!result) return { ...this.#study, variants: isUnproven ? FOR_SAVING : variants }

    const { saved, cause } = result
    const largestMs = Math.max(saved.ms, this.#facts.ownMs ?? 0)
    const isSmall = largestMs < Math.max(frameMs * SMALL.share, SMALL.ms)
    if (isSmall && rounds >= SMALL.rounds) return null
    const isCauseOpen = !cause && rounds < ROUNDS_FOR_CAUSE && variants.includes('noShader')
    if (isCauseOpen) return { ...this.#study, variants }
    const allowedMs = Math.max(saved.ms * MARGIN.ofSaving, frameMs * MARGIN.ofFrame)
    if (marginOf(saved) <= allowedMs) return null
    return { ...this.#study, variants: cause || isUnproven ? FOR_SAVING : variants }
  }

  rounds(): number {
    return this.#usableRounds().filter(({ leftOut }) => leftOut !== undefined).length
  }

  /** Of the frames that its variants were compared with. */
  unalteredMs(): number | undefined {
    return estimate(this.#usableRounds().map(({ unaltered }) => unaltered!))?.ms
  }

  result(): Experimented | null {
    return judge(this.#usableRounds(), { ...this.#facts, coverage: this.coverage })
  }

  /** What was discarded or could not be measured, as clauses. */
  problems(): string[] {
    const faults = [
      ...new Set(
        [...this.#faults].map(
          ([variant, fault]) => `${VARIANT_WORDS[variant]} was discarded, as ${fault}`,
        ),
      ),
    ]
    const hasGone = this.#absences >= MAX_ABSENCES && !this.result()
    return hasGone ? [...faults, 'it was no longer drawn'] : faults
  }

  #isIdle(variant: Variant): boolean {
    return !this.#effective.has(variant) && (this.#idleFrames.get(variant) ?? 0) >= MAX_IDLE_FRAMES
  }

  #usableRounds(): Round[] {
    const whole = [...this.#rounds.values()].filter(({ unaltered }) => unaltered !== undefined)
    return whole.map((round) => {
      const usable = { ...round }
      for (const variant of this.#study.variants) {
        // A scissor can't split compute work. Any other variant that is idle had nothing to take away.
        const isUseless = variant === 'scissored' && this.#isIdle(variant)
        if (this.#faults.has(variant) || isUseless) delete usable[variant]
        else if (this.#isIdle(variant)) usable[variant] = round.unaltered
      }
      return usable
    })
  }
}
