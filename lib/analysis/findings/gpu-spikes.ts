// Scopes that took far longer on the GPU in one frame than they usually do.

import { editableStackOf, placeAt, type PlaceTree } from '../../model/scope-info.js'
import { isStallRow } from '../../model/stalls.js'
import { LEAST_GPU_SPIKE_NS } from '../thresholds.js'
import type { Charge } from './charges.js'
import type { TimesByScope, ScopeTimes } from './scope-times.js'

const FEWEST_LATER_FRAMES = 3

export interface SpikeSearch {
  times: TimesByScope
  places: PlaceTree
  frameCount: number
}

/**
 * `firstDraws` are the scopes whose time is put down to compiling. `idleNs` is how much longer than
 * usual the main thread took: a timer may count the GPU's wait for it, in any scope.
 */
export function findSpikes(
  { times, places, frameCount }: SpikeSearch,
  rootRow: number,
  firstDraws: Set<ScopeTimes>,
  idleNs: number,
): Charge[] {
  const excused = [...firstDraws].flatMap((scope) => [scope, ...scope.children.values()])
  return times.scopesIn.get(rootRow)!.flatMap((scope): Charge[] => {
    const { path, ownNs } = scope
    const isNew =
      ownNs.keys().next().value === rootRow &&
      ownNs.size > FEWEST_LATER_FRAMES &&
      ownNs.size < frameCount
    const isFirstUse = isNew && ownNs.get(rootRow)! > 3 * scope.medianNs()
    const usualNs = isFirstUse || ownNs.size > frameCount / 2 ? scope.medianNs() : 0
    const extraNs = ownNs.get(rootRow)! - usualNs
    const isSpike = extraNs - idleNs >= Math.max(LEAST_GPU_SPIKE_NS, usualNs)
    if (!isSpike || path.length === 0 || path.some(isStallRow) || excused.includes(scope)) return []
    const stack = editableStackOf(placeAt(places, ['frame', ...path]))
    const what = {
      key: `gpu-spike ${path}`,
      kind: 'gpu-spike',
      subject: path.at(-1)!,
      stack,
    } as const
    return [{ ...what, isFirstUse, causes: [], ns: extraNs, asideNs: usualNs, bytes: 0, calls: 1 }]
  })
}
