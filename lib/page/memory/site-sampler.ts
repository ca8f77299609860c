// Decides which new resources get a stack, which takes about 0.1 ms. A page's loading gets one for
// each. A page that goes on making hundreds in every frame gets a sample, and the rest go by their
// shape: to the one place that was seen to make that shape, or to no place if several were.

import type { ResourceKind } from '../../model/memory.js'
import { stackKey } from '../hooks/callers.js'
import type { ResourceGroups, Site } from './groups.js'
import type { Shape } from './memory-tracker.js'

const RESERVE = { stacks: 1000, refillPerFrame: 8 }
/** With fewer left, it begins to learn which place makes which shape. */
const LOW_RESERVE = 100
/** Prime, so that it keeps in step with no pattern of the page's. */
const SAMPLE_EVERY = 61
const NEW_SHAPES_PER_FRAME = 16
const MAX_SHAPES = 10_000

interface Maker {
  site: Site
  /** Of the first sample. A second that differs shows that the shape has several makers. */
  sampledKey?: string
}

export class SiteSampler {
  readonly #groups: ResourceGroups
  readonly #makers = new Map<string, Maker>()
  #reserve = RESERVE.stacks
  #skipped = 0
  #newShapes = 0

  constructor(groups: ResourceGroups) {
    this.#groups = groups
  }

  /** Call as a resource is made. Undefined leaves it to `settle`. */
  take(): Site | undefined {
    if (this.#reserve > 0) this.#reserve--
    else if (++this.#skipped % SAMPLE_EVERY !== 0) return undefined
    return this.#groups.siteHere()
  }

  /** Call as it is first given storage, with what `take` gave. */
  settle(taken: Site | undefined, kind: ResourceKind, shape: Shape): Site {
    if (taken && this.#reserve >= LOW_RESERVE) return taken
    const [exact, alike] = shape.map((name) => `${kind} ${name}`)
    if (taken) {
      // Without repeats, as an engine's walk over its scene calls itself to any depth.
      const sampledKey = [...new Set(taken.callers.map((caller) => stackKey([caller])))].join()
      for (const key of [exact, alike]) this.#learn(key, taken, sampledKey)
      return taken
    }
    if (!this.#makers.has(exact) && this.#newShapes++ < NEW_SHAPES_PER_FRAME) {
      this.#learn(exact, this.#groups.siteHere())
    }
    return (this.#makers.get(exact) ?? this.#makers.get(alike))?.site ?? this.#groups.nowhere
  }

  afterFrame(): void {
    this.#newShapes = 0
    this.#reserve = Math.min(this.#reserve + RESERVE.refillPerFrame, RESERVE.stacks)
    if (this.#reserve >= LOW_RESERVE && this.#makers.size > 0) this.#makers.clear()
  }

  #learn(key: string, site: Site, sampledKey?: string): void {
    const maker = this.#makers.get(key)
    if (maker && (maker.sampledKey ??= sampledKey) !== sampledKey) maker.site = this.#groups.nowhere
    if (!maker && this.#makers.size < MAX_SHAPES) this.#makers.set(key, { site, sampledKey })
  }
}
