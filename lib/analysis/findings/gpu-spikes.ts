// Scopes that took far longer on the GPU in one frame than they usually do, and whether that was the
// page's doing or the machine's.

import { editableStackOf, placeAt, type PlaceTree } from '../../model/scope-info.js'
import { isStallRow } from '../../model/stalls.js'
import { median, sum } from '../../model/statistics.js'
import { LEAST_GPU_SPIKE_NS, MACHINE_SLOWDOWN } from '../thresholds.js'
import type { Charge } from './charges.js'
import type { TimesByScope, ScopeTimes } from './scope-times.js'

const FEWEST_LATER_FRAMES = 3
/** A scope with less of the usual frame says nothing of the machine's speed. */
const LEAST_WITNESS_SHARE = 0.02
/** A scope that slowed down so many times as much as the others had a spike of its own too. */
const OWN_SPIKE_RATIO = 4
const NO_CAUSE = { causes: [], bytes: 0, calls: 1 }

export interface SpikeSearch {
  times: TimesByScope
  places: PlaceTree
  frameCount: number
}

export interface SpikedFrame {
  /** The scopes whose time is put down to compiling. */
  firstDraws: Set<ScopeTimes>
  /** How much longer than usual the main thread took. A timer may count the GPU's wait for it, in any scope. */
  idleNs: number
  /** It drew more than usual, which would slow several scopes too. */
  hasMoreWork: boolean
}

export function findSpikes(
  { times, places, frameCount }: SpikeSearch,
  rootRow: number,
  { firstDraws, idleNs, hasMoreWork }: SpikedFrame,
): Charge[] {
  const excused = [...firstDraws].flatMap((scope) => [scope, ...scope.children.values()])
  const scopes = times.scopesIn
    .get(rootRow)!
    .filter(
      (scope) => scope.path.length > 0 && !scope.path.some(isStallRow) && !excused.includes(scope),
    )
  const usual = scopes.filter(({ ownNs }) => ownNs.size > frameCount / 2)
  const together = hasMoreWork ? [] : slowedTogether(usual, rootRow)
  // A clear is the same work each time.
  const isStoppedClear = (scope: ScopeTimes) =>
    scope.path.at(-1) === 'clear' &&
    scope.ownNs.get(rootRow)! - scope.medianNs() >= LEAST_GPU_SPIKE_NS
  const slowed = new Set([...together, ...usual.filter(isStoppedClear)])
  const spikes = scopes.flatMap((scope): Charge[] => {
    const { path, ownNs } = scope
    const isNew =
      ownNs.keys().next().value === rootRow &&
      ownNs.size > FEWEST_LATER_FRAMES &&
      ownNs.size < frameCount
    const isFirstUse = isNew && ownNs.get(rootRow)! > 3 * scope.medianNs()
    const usualNs = isFirstUse || ownNs.size > frameCount / 2 ? scope.medianNs() : 0
    const extraNs = ownNs.get(rootRow)! - usualNs
    if (extraNs - idleNs < Math.max(LEAST_GPU_SPIKE_NS, usualNs) || slowed.has(scope)) return []
    const stack = editableStackOf(placeAt(places, ['frame', ...path]))
    const what = {
      key: `gpu-spike ${path}`,
      kind: 'gpu-spike',
      subject: path.at(-1)!,
      stack,
    } as const
    return [{ ...what, ...NO_CAUSE, isFirstUse, ns: extraNs, asideNs: usualNs }]
  })
  const machineNs =
    sum([...slowed].map((scope) => scope.ownNs.get(rootRow)! - scope.medianNs())) - idleNs
  return machineNs > 0 ? [...spikes, machineCharge(machineNs)] : spikes
}

/** A machine that stops for a moment hits whichever scope is running. It changes the charges of each frame. */
export function mergeScatteredSpikes(all: Map<string, Charge>[]): void {
  const isOfUsualScope = ({ kind, asideNs, isFirstUse }: Charge) =>
    kind === 'gpu-spike' && asideNs > 0 && !isFirstUse
  const frames = all.filter((charges) => [...charges.values()].filter(isOfUsualScope).length === 1)
  const keys = frames.flatMap((charges) =>
    [...charges.values()].filter(isOfUsualScope).map(({ key }) => key),
  )
  const scattered = [...new Set(keys)].filter(
    (key) => keys.filter((each) => each === key).length <= keys.length / 2,
  )
  if (scattered.length < MACHINE_SLOWDOWN.scopes) return
  for (const charges of frames) {
    const spikes = ['machine', ...scattered].flatMap((key) => charges.get(key) ?? [])
    for (const { key } of spikes) charges.delete(key)
    if (spikes.length > 0) charges.set('machine', machineCharge(sum(spikes.map(({ ns }) => ns))))
  }
}

/** Empty unless most of them did. */
function slowedTogether(scopes: ScopeTimes[], rootRow: number): ScopeTimes[] {
  const leastNs = sum(scopes.map((scope) => scope.medianNs())) * LEAST_WITNESS_SHARE
  const witnesses = scopes.filter((scope) => scope.medianNs() > leastNs)
  const ratioOf = (scope: ScopeTimes) => scope.ownNs.get(rootRow)! / scope.medianNs()
  const slowed = witnesses.filter((scope) => ratioOf(scope) >= MACHINE_SLOWDOWN.ratio)
  if (slowed.length < Math.max(2, witnesses.length * MACHINE_SLOWDOWN.share)) return []
  const ratioBeside = (scope: ScopeTimes) =>
    median(slowed.filter((other) => other !== scope).map(ratioOf))
  const shared = slowed.filter((scope) => ratioOf(scope) < ratioBeside(scope) * OWN_SPIKE_RATIO)
  return shared.length < 2
    ? []
    : [...shared, ...scopes.filter((scope) => !witnesses.includes(scope))]
}

function machineCharge(ns: number): Charge {
  return {
    key: 'machine',
    kind: 'machine',
    subject: 'the machine',
    stack: [],
    ...NO_CAUSE,
    ns,
    asideNs: 0,
  }
}
