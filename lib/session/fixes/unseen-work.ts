// Finds scopes and mip levels that make no difference to the picture, and checks that in frame after frame.

import { mipmappedTextures, visibleParts } from '../../analysis/fixes/suspects.js'
import { LEAST_SUSPECT_SHARE } from '../../analysis/thresholds.js'
import type { FixStep } from '../../model/edits.js'
import type { Pair } from '../../model/fixes.js'
import { type Proof, SAME_PICTURE } from './proof.js'
import { describeResource, isMuchMemory } from './resources.js'
import type { Watch } from './watch.js'

/** So many are tried at a time. */
const BATCHES = { parts: 6, textures: 3, most: 4 }

type Unseen = Extract<FixStep, { kind: 'leaveOut' | 'dropLevels' }>

export class UnseenWork {
  /** All of these together leave the picture as it is. */
  #steps: Unseen[] = []
  readonly #watch: Watch

  constructor(watch: Watch) {
    this.#watch = watch
  }

  hasAny(): boolean {
    return this.#steps.length > 0
  }

  /** Each suspect takes a replay or a few, so the largest come first, and the rest while there is time. */
  async search(hasTime: () => boolean): Promise<void> {
    const watch = this.#watch
    const { needs, frozen, wait } = watch
    const shareOf = (key: string) => watch.shareOf([{ key }])
    const parts = visibleParts(needs).filter((key) => shareOf(key) >= LEAST_SUSPECT_SHARE)
    const textures = mipmappedTextures(needs).filter((id) => this.#isWorth(id, Infinity))
    parts.sort((a, b) => shareOf(b) - shareOf(a))
    textures.sort((a, b) => needs.resources[b].bytes - needs.resources[a].bytes)
    for (let batch = 0; batch < BATCHES.most && (batch === 0 || hasTime()); batch++) {
      const steps = [
        ...parts.splice(0, BATCHES.parts).map((key): Unseen => ({ kind: 'leaveOut', keys: [key] })),
        ...textures
          .splice(0, BATCHES.textures)
          .map((resource): Unseen => ({ kind: 'dropLevels', resource, levels: 1 })),
      ]
      const areUnseen = await wait(frozen.frame.keepsPicture(steps.map((step) => [step])))
      for (const step of steps.filter((_, at) => areUnseen[at])) await this.#add(step)
    }
  }

  /** Call for each new frame. */
  async confirm(): Promise<void> {
    if (!this.hasAny() || (await this.#keepsPicture([]))) return
    for (const step of this.#steps.splice(0))
      await this.#add(step, step.kind === 'dropLevels' ? step.levels : undefined)
  }

  /** Later frames may have shown that something else depends on one. */
  proofs(): Proof[] {
    const watch = this.#watch
    const [parts, textures] = [visibleParts(watch.needs), mipmappedTextures(watch.needs)]
    return this.#steps.flatMap((step): Proof | [] => {
      const common = { picture: SAME_PICTURE }
      if (step.kind === 'leaveOut') {
        const [key] = step.keys
        return parts.includes(key)
          ? { fix: { kind: 'hidden-scope', ...watch.partOf(key), ...common }, steps: [step] }
          : []
      }
      const { resource, levels } = step
      if (!textures.includes(resource)) return []
      const facts = watch.needs.resources[resource]
      const from: Pair = [facts.width, facts.height]
      const to = from.map((side) => side >> levels || 1) as Pair
      const bytes = this.#savedBytes(resource, levels)
      const fix = { ...describeResource(watch, facts), from, to, bytes, ...common }
      return { fix: { kind: 'oversized-texture', ...fix }, steps: [] }
    })
  }

  /** Two may each be unseen only because of the other. */
  async #add(step: Unseen, mostLevels?: number): Promise<void> {
    if (step.kind === 'dropLevels') await this.#addLevels(step.resource, mostLevels)
    else if (await this.#keepsPicture([step])) this.#steps.push(step)
  }

  /** The most that can be left off, by halving. If all can, the texture is out of sight, which says nothing of its size. */
  async #addLevels(resource: string, most?: number): Promise<void> {
    const { spareLevels } = this.#watch.needs.resources[resource]
    const stepOf = (levels: number): Unseen => ({ kind: 'dropLevels', resource, levels })
    let [spared, needed] = [0, (most ?? spareLevels) + 1]
    while (needed - spared > 1) {
      const levels = (spared + needed) >> 1
      if (await this.#keepsPicture([stepOf(levels)])) spared = levels
      else needed = levels
    }
    if (spared < spareLevels && this.#isWorth(resource, spared)) this.#steps.push(stepOf(spared))
  }

  async #keepsPicture(more: Unseen[]): Promise<boolean> {
    const { frozen, wait } = this.#watch
    return (await wait(frozen.frame.keepsPicture([[...this.#steps, ...more]])))[0]
  }

  #isWorth(resource: string, levels: number): boolean {
    return isMuchMemory(this.#watch, this.#savedBytes(resource, levels))
  }

  #savedBytes(resource: string, levels: number): number {
    return Math.round(this.#watch.needs.resources[resource].bytes * (1 - 4 ** -levels))
  }
}
