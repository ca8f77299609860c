// Finds opaque draws that would shade fewer fragments in another order.

import { passesOf } from '../../analysis/fixes/groups.js'
import { opaqueRuns } from '../../analysis/fixes/suspects.js'
import { BETTER_ORDER } from '../../analysis/thresholds.js'
import type { Reordering, Shading } from '../../model/edits.js'
import type { Fault, Pair } from '../../model/fixes.js'
import { drawsOf, type FlowStep } from '../../model/flow.js'
import { isSoftwareRenderer } from '../../model/renderer.js'
import { faultOf } from '../replay/remote-frame.js'
import type { Proof } from './proof.js'
import type { Watch } from './watch.js'

const MAX_RUNS = 3
const MAX_PARTS_REVERSED = 3

/** Fragments are counted, since SwiftShader shades even those that fail the depth test, and so shows no saving. */
export async function findBetterOrders(
  watch: Watch,
  shadings: Shading[],
  hasTime: () => boolean,
): Promise<Proof[]> {
  const shadingOf = (run: FlowStep[]) =>
    shadings.find(({ pass }) => String(pass) === String(passesOf(run)[0]))
  // An order moves all draws of its scopes, so runs with the same ones are one case.
  const byKeys = new Map(
    opaqueRuns(watch.needs)
      .filter((run) => (shadingOf(run)?.layers ?? 0) > 1 + BETTER_ORDER.layers)
      .map((run) => [JSON.stringify([...new Set(run.map(({ key }) => key))].sort()), run]),
  )
  const runs = [...byKeys.values()].sort((a, b) => watch.shareOf(b) - watch.shareOf(a))
  const proofs = new Map<string, Proof>()
  for (const [at, run] of runs.slice(0, MAX_RUNS).entries()) {
    if (at > 0 && !hasTime()) break
    const proof = await bestOrder(watch, run, shadingOf(run)!.pixels).catch(faultOf)
    if (typeof proof === 'object') proofs.set(JSON.stringify(proof.steps), proof)
  }
  return [...proofs.values()]
}

/** `pixels` are those that its pass covers. */
async function bestOrder(
  watch: Watch,
  run: FlowStep[],
  pixels: number,
): Promise<Proof | undefined> {
  const { frozen, wait, report } = watch
  const fragmentsOf = async (keys: string[], order?: Reordering) => {
    const counted = await wait(frozen.frame.count(keys, order))
    return counted ? Math.round(counted.pixels * counted.layers) : NaN
  }
  let best: { order: Reordering; fragments: Pair } | undefined
  for (const order of ordersOf(watch, run)) {
    const [now, fewer] = [await fragmentsOf(order.keys), await fragmentsOf(order.keys, order)]
    const bestSpared = best ? best.fragments[0] - best.fragments[1] : 0
    const bar = Math.max(now * BETTER_ORDER.fragmentShare, pixels * BETTER_ORDER.layers, bestSpared)
    if (now - fewer > bar) best = { order, fragments: [now, fewer] }
  }
  if (!best) return undefined
  const { order, fragments } = best
  const { picture } = await wait(frozen.frame.tryFix({ steps: [order] }))
  const subject =
    order.keys.length > 1 ? { path: watch.pathOf(passesOf(run)[0]) } : watch.partOf(order.keys[0])
  const fault: Fault = order.last
    ? { kind: 'drawn-early', ...watch.partOf(order.last), fragments }
    : { kind: 'reversed-order', ...subject, fragments }
  const standsAlone = isSoftwareRenderer(report.renderer ?? '')
  return { fix: { ...fault, picture }, steps: [order], standsAlone }
}

/** The draws of one slow scope in reverse, the slowest scope last, and all in reverse. */
function ordersOf(watch: Watch, run: FlowStep[]): Reordering[] {
  const shareOf = (keys: string[]) => watch.shareOf(keys.map((key) => ({ key })))
  const keys = [...new Set(run.map(({ key }) => key))].sort(
    (a, b) => shareOf([b]) - shareOf([a]) || drawsOf(run, b) - drawsOf(run, a),
  )
  const ofOne = keys
    .filter((key) => drawsOf(run, key) > 1)
    .slice(0, MAX_PARTS_REVERSED)
    .map((key) => ({ keys: [key] }))
  const ofAll = keys.length > 1 ? [{ keys, last: keys[0] }, { keys }] : []
  return [...ofOne, ...ofAll]
    .map((order): Reordering => ({ kind: 'reorder', ...order }))
    .filter(
      ({ keys, last }) =>
        last !== run.at(-1)!.key && shareOf(last ? [last] : keys) >= BETTER_ORDER.frameShare,
    )
}
