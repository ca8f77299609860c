// Finds opaque meshes whose back faces are drawn, only to be covered by their front ones.

import { twoSidedParts } from '../../analysis/fixes/suspects.js'
import { LEAST_CULLED_LAYERS, LEAST_TRADE_SHARE } from '../../analysis/thresholds.js'
import type { FixStep } from '../../model/edits.js'
import { drawsOf } from '../../model/flow.js'
import { faultOf } from '../replay/remote-frame.js'
import type { Proof } from './proof.js'
import type { TargetTrials } from './try-targets.js'
import type { Watch } from './watch.js'

/** So many parts are looked at while there is time, and the first in any case. A WebGPU pass's all have its share. */
const MAX_PARTS = 10

/** They are trades, since only the app's author knows whether a mesh is closed. What `waste` leaves out is not tried. */
export async function findBackFaces(
  watch: Watch,
  trials: TargetTrials,
  waste: FixStep[],
  hasTime: () => boolean,
): Promise<Proof[]> {
  const shareOf = (key: string) => watch.shareOf([{ key }])
  const { steps } = watch.needs.flows.at(-1)!
  const keys = twoSidedParts(watch.needs, waste)
    .filter((key) => shareOf(key) >= LEAST_TRADE_SHARE)
    .sort((a, b) => shareOf(b) - shareOf(a) || drawsOf(steps, b) - drawsOf(steps, a))
  const proofs: Proof[] = []
  for (const [at, key] of keys.slice(0, MAX_PARTS).entries()) {
    if (at > 0 && !hasTime()) break
    const proof = await tryCulling(watch, trials, key).catch(faultOf)
    if (typeof proof === 'object') proofs.push(proof)
  }
  return proofs
}

async function tryCulling(
  watch: Watch,
  trials: TargetTrials,
  key: string,
): Promise<Proof | undefined> {
  const covered = await watch.wait(watch.frozen.frame.count([key]))
  if (!covered || covered.layers <= LEAST_CULLED_LAYERS) return undefined
  return trials.try(
    { kind: 'back-faces', ...watch.partOf(key) },
    { kind: 'cullFaces', keys: [key] },
  )
}
