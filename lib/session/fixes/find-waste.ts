// Finds work that can go while the picture stays the same.

import {
  type Chain,
  type DeadChain,
  deadChains,
  mayRarelyChange,
  repeatedUploads,
  unchangedChains,
  visibleParts,
} from '../../analysis/fixes/suspects.js'
import { LEAST_SUSPECT_SHARE, RARELY_CHANGES } from '../../analysis/thresholds.js'
import type { FixStep } from '../../model/edits.js'
import type { Fault } from '../../model/fixes.js'
import { drawsOf, type Flow, type FlowStep, isViewless, leavesFrame } from '../../model/flow.js'
import { faultOf } from '../replay/remote-frame.js'
import { type Proof, SAME_PICTURE } from './proof.js'
import { describeResource, unusedResources } from './resources.js'
import { UnseenWork } from './unseen-work.js'
import type { Watch } from './watch.js'

/** After the first, more are looked at only while something is suspected: the fewest, and then while there is time. */
const FRAMES = { first: 3, fewest: 12, most: 30 }
/** Fewer that touch no pixel are the business of no culling. */
const FEWEST_HIDDEN_DRAWS = 4

/** `endMs` is on the clock of `performance`. */
export async function findWaste(watch: Watch, endMs: number): Promise<Proof[]> {
  const hasTime = () => performance.now() < endMs
  while (watch.frames() < FRAMES.first && (await watch.look()));
  const unseen = new UnseenWork(watch)
  await unseen.search(hasTime)
  const isSuspicious = () => unseen.hasAny() || isIdle(watch) || fromFlow(watch).length > 0
  while (
    watch.frames() < (hasTime() ? FRAMES.most : FRAMES.fewest) &&
    isSuspicious() &&
    (await watch.look())
  )
    await unseen.confirm()

  const hasEnough = watch.frames() > RARELY_CHANGES.fewestFrames
  const suspects = fromFlow(watch).filter(({ steps }) => hasEnough || steps[0].kind === 'leaveOut')
  const areSame = await watch.wait(
    watch.frozen.frame.keepsPicture(suspects.map(({ steps }) => steps)),
  )
  const passes = suspects
    .filter((_, at) => areSame[at])
    // A replayed upload can take twice as long as the page's, so it is given in bytes alone.
    .map((proof) => (proof.fix.kind === 'unchanged-upload' ? { ...proof, steps: [] } : proof))
  const parts = [...unseen.proofs(), ...(await hiddenDraws(watch))]
  return [
    ...passes,
    ...parts.filter((part) => !passes.some((pass) => isInside(part.fix, pass.fix))),
    ...(hasEnough && isIdle(watch) ? [await idleRedraw(watch)] : []),
    ...(await unusedResources(watch)),
  ]
}

/** A pass that goes, or is drawn once, takes its parts with it. */
function isInside(part: Fault, pass: Fault): boolean {
  if (!('path' in part && 'path' in pass) || pass.kind === 'repeated-pass') return false
  return pass.path.every((name, depth) => part.path[depth] === name)
}

function isStill({ ofCanvas }: Watch): boolean {
  return ofCanvas.comparisons > 0 && mayRarelyChange(ofCanvas)
}

/** Script or another canvas may be waiting for what a frame works out, though this one stays as it is. */
function isIdle(watch: Watch): boolean {
  const { needs } = watch
  const hasOtherUse = ({ steps, hasGaps }: Flow) =>
    hasGaps || steps.some((step) => leavesFrame(step) && !needs.isDead(step))
  return isStill(watch) && !needs.flows.some(hasOtherUse)
}

async function idleRedraw({ frozen, asker, ofCanvas, wait }: Watch): Promise<Proof> {
  const stack = await wait(frozen.context.stackOf(asker))
  return { fix: { kind: 'idle-redraw', changes: ofCanvas.changes, stack }, steps: [] }
}

function fromFlow(watch: Watch): Proof[] {
  const { needs, byImage } = watch
  const isCostly = ({ steps }: Chain) => watch.shareOf(steps) >= LEAST_SUSPECT_SHARE
  const lastOf = ({ passes, steps }: Chain) => ({
    path: watch.passOf(steps),
    feeders: passes.length - 1,
  })
  const proofOf = (fault: Fault, step: FixStep): Proof => ({
    fix: { ...fault, picture: SAME_PICTURE },
    steps: [step],
  })
  const faultIn = (chain: DeadChain): Fault => {
    if (chain.isRepeat) return { kind: 'repeated-pass', path: lastOf(chain).path }
    const by = chain.overwriter && { path: watch.pathOf(chain.overwriter.pass) }
    return by
      ? { kind: 'overwritten-pass', ...lastOf(chain), by }
      : { kind: 'unread-pass', ...lastOf(chain) }
  }
  const dead = deadChains(needs)
    .filter(isCostly)
    .map((chain) => proofOf(faultIn(chain), chain.fix))
  const isKnown = (steps: FlowStep[]) => !isStill(watch) || isViewless(steps, needs.resources)
  const unchanged = unchangedChains(needs, byImage, isKnown)
    .filter(isCostly)
    .map((chain) =>
      proofOf({ kind: 'unchanged-pass', ...lastOf(chain), changes: chain.changes }, chain.fix),
    )
  const uploads = repeatedUploads(needs).map(({ resource, bytes }): Proof => {
    const facts = needs.resources[resource]
    const described = { ...describeResource(watch, facts), isBuffer: facts.width === 0, bytes }
    return proofOf(
      { kind: 'unchanged-upload', ...described },
      { kind: 'keep', resources: [resource] },
    )
  })
  return [...dead, ...unchanged, ...uploads]
}

/** Of scopes that show in part. One that doesn't show at all must be seen to stay so. */
async function hiddenDraws(watch: Watch): Promise<Proof[]> {
  const { frozen, needs, wait } = watch
  const { steps } = needs.flows.at(-1)!
  const keys = visibleParts(needs).filter(
    (key) =>
      watch.shareOf([{ key }]) >= LEAST_SUSPECT_SHARE && drawsOf(steps, key) > FEWEST_HIDDEN_DRAWS,
  )
  const blind = keys.length > 0 ? await wait(frozen.frame.blindDraws()).catch(faultOf) : null
  if (!Array.isArray(blind)) return []
  const suspects = keys.flatMap((key): Proof | [] => {
    const [hidden, draws] = [blind.filter((each) => each === key).length, drawsOf(steps, key)]
    const isMuch =
      hidden >= FEWEST_HIDDEN_DRAWS &&
      (watch.shareOf([{ key }]) * hidden) / draws >= LEAST_SUSPECT_SHARE
    if (!isMuch || hidden === draws) return []
    const fix = { ...watch.partOf(key), hidden, draws, picture: SAME_PICTURE }
    return { fix: { kind: 'hidden-draws', ...fix }, steps: [{ kind: 'cull', keys: [key] }] }
  })
  const areSame = await wait(frozen.frame.keepsPicture(suspects.map((each) => each.steps)))
  return suspects.filter((_, at) => areSame[at])
}
