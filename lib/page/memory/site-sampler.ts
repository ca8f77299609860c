// Decides which new resources get a stack, which takes about 0.1 ms. A page's loading gets one for
// each. A page that goes on making hundreds in every frame gets a sample, and the rest go by their
// shape: to the one place that was seen to make that shape, or to no place if several were.

import type { ResourceKind } from '../../model/memory.js'
import { stackKey } from '../hooks/callers.js'
import type { ResourceGroups, Site } from './groups.js'
import type { Shape } from './memory-tracker.js'

const RESERVE = { stacks: 1000, refillPerFrame: 16 }
/** With fewer left, it begins to learn which place makes which shape. */
const LOW_RESERVE = 100
/** Prime, so that it keeps in step with no pattern of the page's. */
const SAMPLE_EVERY = 61
const NEW_SHAPES_PER_FRAME = 16
const MAX_SHAPES = 10_000
const MAX_STACKS_PER_FRAME = 2000
/** Fewer than make a finding, so that no leak is ever put down to a guessed place. */
const MAX_GUESSED_RISES = 2

interface Maker {
  site: Site
  /** Of the first sample. A second that differs shows that the shape has several makers. */
  sampledKey?: string
}

/**
 * How many of one kind come and go. If most go, and yet ever more stay, those that stay may be
 * from a place that no sample has met. Each of that kind then gets its own stack.
 */
class Turnover {
  made = 0
  freed = 0
  rises = 0
  #live = 0
  #mostLive = 0

  afterFrame(isSampling: boolean): void {
    this.#live += this.made - this.freed
    if (!isSampling) this.rises = 0
    else if (this.#live > this.#mostLive && this.freed >= this.made / 2) this.rises++
    this.#mostLive = isSampling ? Math.max(this.#mostLive, this.#live) : this.#live
    this.made = this.freed = 0
  }
}

export class SiteSampler {
  readonly #groups: ResourceGroups
  readonly #makers = new Map<string, Maker>()
  readonly #turnovers = new Map<ResourceKind, Turnover>()
  #reserve = RESERVE.stacks
  #skipped = 0
  #newShapes = 0

  constructor(groups: ResourceGroups) {
    this.#groups = groups
  }

  /** Call as a resource is made. Undefined leaves it to `settle`. */
  take(kind: ResourceKind): Site | undefined {
    const turnover = this.#turnoverOf(kind)
    turnover.made++
    const isExact = turnover.rises >= MAX_GUESSED_RISES && turnover.made <= MAX_STACKS_PER_FRAME
    if (this.#reserve > 0) this.#reserve--
    else if (!isExact && ++this.#skipped % SAMPLE_EVERY !== 0) return undefined
    return this.#groups.siteHere()
  }

  /** Call as it is first given storage, with what `take` gave. */
  settle(taken: Site | undefined, kind: ResourceKind, shape: Shape): Site {
    const isExact = this.#turnoverOf(kind).rises >= MAX_GUESSED_RISES
    if (isExact || (taken && this.#reserve >= LOW_RESERVE)) return taken ?? this.#groups.nowhere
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

  /** Call as a resource is deleted or collected. */
  free(kind: ResourceKind): void {
    this.#turnoverOf(kind).freed++
  }

  afterFrame(): void {
    this.#newShapes = 0
    this.#reserve = Math.min(this.#reserve + RESERVE.refillPerFrame, RESERVE.stacks)
    const isSampling = this.#reserve < LOW_RESERVE
    if (!isSampling && this.#makers.size > 0) this.#makers.clear()
    for (const turnover of this.#turnovers.values()) turnover.afterFrame(isSampling)
  }

  #turnoverOf(kind: ResourceKind): Turnover {
    if (!this.#turnovers.has(kind)) this.#turnovers.set(kind, new Turnover())
    return this.#turnovers.get(kind)!
  }

  #learn(key: string, site: Site, sampledKey?: string): void {
    const maker = this.#makers.get(key)
    if (maker?.sampledKey !== undefined) {
      if (maker.sampledKey !== sampledKey) maker.site = this.#groups.nowhere
    } else if (maker || this.#makers.size < MAX_SHAPES) this.#makers.set(key, { site, sampledKey })
  }
}
