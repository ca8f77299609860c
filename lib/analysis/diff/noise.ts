// The noise between runs: the interval around a shift, and the drift that scopes share.

import { mean, median } from '../../model/statistics.js'
import { criticalT, variance } from './sample.js'

/** One value for each run. */
export type Sides = [base: number[], head: number[]]

/** A difference of logarithms, and half the width of its confidence interval. */
export interface Shift {
  size: number
  margin: number
}

/** A standard deviation expected from run to run, and how many runs' worth of weight it has. */
export interface Prior {
  deviation: number
  weight: number
}

/** Fewer scopes than this can't outvote one that really changed. */
const MIN_REFERENCE_SCOPES = 3
/** Enough to find a median, and few enough that finding one for each scope stays quick. */
const MAX_REFERENCE_SCOPES = 31

export function mapSides<From, To>(
  sides: [From[], From[]],
  map: (value: From, side: number, run: number) => To,
): [To[], To[]] {
  const mapSide = (side: number) => sides[side].map((value, run) => map(value, side, run))
  return [mapSide(0), mapSide(1)]
}

/**
 * A t interval from the spread between runs. A handful of runs can agree by chance, so their spread
 * is pulled up toward the prior, but never down.
 */
export function measureShift([base, head]: Sides, prior: Prior, alpha: number): Shift {
  const degrees = base.length + head.length - 2
  const own = variance(base, head)
  const blended = (own * degrees + prior.deviation ** 2 * prior.weight) / (degrees + prior.weight)
  const error = Math.sqrt(Math.max(own, blended) * (1 / base.length + 1 / head.length))
  return { size: mean(head) - mean(base), margin: criticalT(alpha, degrees + prior.weight) * error }
}

/** How fast the machine was in each run, as a logarithm, going by what most scopes did. */
export class Drift {
  /** The median scope's shift from base to head. */
  readonly size: number
  /** For each reference scope, how far each run is from the mean of its side. */
  readonly #wobbles = new Map<Sides, Sides>()
  /** Going by every reference scope, as it does for each scope that isn't one. */
  readonly #ofAll: Sides

  /** `referenceScopes` are the times of scopes that are large in every run, the largest first. */
  static of(referenceScopes: Sides[]): Drift | null {
    return referenceScopes.length < MIN_REFERENCE_SCOPES
      ? null
      : new Drift(referenceScopes.slice(0, MAX_REFERENCE_SCOPES))
  }

  private constructor(referenceScopes: Sides[]) {
    const shifts = referenceScopes.map((timesMs) => {
      const logs = mapSides(timesMs, (ms) => Math.log(ms))
      const means = logs.map(mean)
      this.#wobbles.set(
        timesMs,
        mapSides(logs, (log, side) => log - means[side]),
      )
      return means[1] - means[0]
    })
    this.size = median(shifts)
    this.#ofAll = this.#goingBy([...this.#wobbles.values()])
  }

  /** A scope is left out of its own correction, which would otherwise hide its noise. */
  ofRuns(except?: Sides): Sides {
    if (!except || !this.#wobbles.has(except)) return this.#ofAll
    const own = this.#wobbles.get(except)
    return this.#goingBy([...this.#wobbles.values()].filter((wobble) => wobble !== own))
  }

  #goingBy(wobbles: Sides[]): Sides {
    return mapSides(
      wobbles[0],
      (_, side, run) => median(wobbles.map((wobble) => wobble[side][run])) + side * this.size,
    )
  }
}
