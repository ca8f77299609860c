// Tries the frame with smaller targets, fewer samples and a lower pixel ratio.

import { type TargetGroup } from '../../analysis/fixes/groups.js'
import { changeableTargets, screenTargets } from '../../analysis/fixes/suspects.js'
import { LEAST_SUSPECT_SHARE } from '../../analysis/thresholds.js'
import type { FixStep } from '../../model/edits.js'
import type { Fault, Pair } from '../../model/fixes.js'
import { CANVAS } from '../../model/flow.js'
import { faultOf } from '../replay/remote-frame.js'
import type { Proof } from './proof.js'
import { describeResource } from './resources.js'
import type { Watch } from './watch.js'

const MAX_TARGETS = 4
/** A 2D engine's filters take their targets from a pool, so an app can't shrink one by itself. */
const POOLED_PASS = /^(filters|FX|(filter|FX) input)$| filter( on |$| #)/
const SCALES = [1 / 2, 1 / 4, 1 / 8]
const LEAST_SIDE_PIXELS = 64
/** A canvas with up to so many more pixels across than the screen has for it is only rounded. */
const ROUNDED_RATIO = 1.2
/** Samples can do nothing only where no edges are drawn, as by a few full-screen passes or batches. */
const MAX_EDGELESS_PARTS = 3

/** Each that it gives has its picture's verdict, which may be `changed`. */
export class TargetTrials {
  readonly #watch: Watch
  readonly #isPictured: boolean

  constructor(watch: Watch, isPictured: boolean) {
    this.#watch = watch
    this.#isPictured = isPictured
  }

  /** Samples, and canvas pixels, that nobody can see. */
  async waste(): Promise<Proof[]> {
    const { screenRatio, report } = this.#watch
    const isEdgeless = ({ steps }: TargetGroup) =>
      new Set(steps.flatMap(({ kind, key }) => (kind === 'draw' ? key : []))).size <=
      MAX_EDGELESS_PARTS
    const proofs: (Proof | undefined)[] = []
    for (const group of this.#multisampled().filter(isEdgeless)) {
      const proof = await this.#withoutSamples([group])
      if (proof?.fix.picture!.verdict === 'same') proofs.push(proof)
    }
    if (screenRatio && (report.canvas?.pixelRatio ?? 0) > screenRatio * ROUNDED_RATIO)
      proofs.push(await this.#atRatio(screenRatio))
    return proofs.filter((each) => each !== undefined)
  }

  /** The smallest size at which each of the slowest targets still gives a close picture. Those in `spared` are left alone. */
  async smallerTargets(spared: Set<string>, hasTime: () => boolean): Promise<Proof[]> {
    const watch = this.#watch
    const groups = changeableTargets(watch.needs)
      .filter(({ resources }) => !resources.some((id) => id === CANVAS || spared.has(id)))
      .filter(({ steps }) => watch.shareOf(steps) >= LEAST_SUSPECT_SHARE)
      .filter(({ steps }) => !steps.some(({ pass }) => POOLED_PASS.test(pass.at(-1)!)))
      .sort((a, b) => watch.shareOf(b.steps) - watch.shareOf(a.steps))
    const proofs: Proof[] = []
    for (const { resources, steps } of groups.slice(0, MAX_TARGETS)) {
      if (proofs.length > 0 && !hasTime()) break
      const facts = watch.needs.resources[resources[0]]
      const from: Pair = [facts.width, facts.height]
      const path = watch.passOf(steps)
      let best: Proof | undefined
      for (const scale of SCALES) {
        const to = from.map((side) => Math.round(side * scale)) as Pair
        if (Math.max(...to) < LEAST_SIDE_PIXELS) break
        const proof = await this.try(
          { kind: 'target-size', path, from, to },
          { kind: 'resize', resources, scale },
        )
        if (!proof || proof.fix.picture!.verdict === 'changed') break
        best = proof
      }
      if (best)
        proofs.push({ ...best, fix: { ...best.fix, stack: describeResource(watch, facts).stack } })
    }
    return proofs
  }

  /** For each target by itself. */
  async fewerSamples(spared: Set<string>): Promise<Proof[]> {
    const groups = this.#multisampled().filter(
      ({ resources }) => !resources.some((id) => spared.has(id)),
    )
    const proofs: (Proof | undefined)[] = []
    for (const group of groups.slice(0, MAX_TARGETS))
      proofs.push(await this.#withoutSamples([group]))
    return proofs.filter((each) => each !== undefined)
  }

  /** For all targets at once. */
  async noSamples(): Promise<Proof | undefined> {
    const groups = this.#multisampled()
    return groups.length > 0 ? this.#withoutSamples(groups) : undefined
  }

  /** The usual step down, and if that changes the picture, a smaller one that stays above 1. */
  async lowerRatios(): Promise<Proof[]> {
    const { report, screenRatio } = this.#watch
    const from = report.canvas?.pixelRatio
    if (!from) return []
    const to = from > ROUNDED_RATIO ? 1 : from / 2
    const usual = await this.#atRatio(to)
    const isWorthAnother =
      usual?.fix.picture!.verdict === 'changed' &&
      from > ROUNDED_RATIO &&
      from <= (screenRatio ?? from) * ROUNDED_RATIO
    const gentle = isWorthAnother ? await this.#atRatio((from + to) / 2) : undefined
    return [usual, gentle].filter((each) => each !== undefined)
  }

  #multisampled(): TargetGroup[] {
    const { needs } = this.#watch
    return changeableTargets(needs).filter(({ resources }) =>
      resources.some((id) => needs.resources[id].samples > 1),
    )
  }

  #withoutSamples(groups: TargetGroup[]): Promise<Proof | undefined> {
    const resources = groups.flatMap((group) => group.resources)
    const path = this.#watch.passOf(groups[0].steps)
    const isCanvas = this.#watch.needs.resources[CANVAS].samples > 1 && resources.includes(CANVAS)
    return this.try({ kind: 'samples', path, isCanvas }, { kind: 'dropSamples', resources })
  }

  async #atRatio(exact: number): Promise<Proof | undefined> {
    const { needs, report, screenRatio } = this.#watch
    if (!needs.resources[CANVAS] || needs.flows.at(-1)!.hasGaps) return undefined
    const [from, to] = [report.canvas!.pixelRatio!, Math.round(exact * 100) / 100]
    const step: FixStep = { kind: 'resize', resources: screenTargets(needs), scale: to / from }
    return this.try({ kind: 'pixel-ratio', from, to, screenRatio }, step)
  }

  /** Undefined if the frame can't be replayed so. */
  async try(fault: Fault, step: FixStep): Promise<Proof | undefined> {
    const { frozen, wait } = this.#watch
    const order = {
      steps: [step],
      shownScale: shownScaleOf(this.#watch),
      isPictured: this.#isPictured,
    }
    const outcome = await wait(frozen.frame.tryFix(order)).catch(faultOf)
    if (typeof outcome === 'string') return undefined
    return {
      fix: { ...fault, picture: outcome.picture },
      steps: [step],
      pictures: outcome.pictures,
    }
  }
}

/** Pictures are compared as the screen shows them. */
export function shownScaleOf({ screenRatio, report }: Watch): number {
  const scale = (screenRatio ?? 0) / (report.canvas?.pixelRatio ?? Infinity)
  return scale > 0 && scale * ROUNDED_RATIO < 1 ? scale : 1
}
