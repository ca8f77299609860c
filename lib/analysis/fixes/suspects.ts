// What the flow of some frames says may be waste. Each suspect is then proven on a frozen frame, or dropped.

import type { FixStep } from '../../model/edits.js'
import { CANVAS, type FlowStep, isShadow, resourceOf } from '../../model/flow.js'
import { sum } from '../../model/statistics.js'
import { LEAST_REPEATED_BYTES, RARELY_CHANGES } from '../thresholds.js'
import { type TargetGroup, linked, passesOf, targetGroups, writtenBy } from './groups.js'
import type { Needs } from './needs.js'

/** Passes of the last frame. Each feeds a later one of them, but for the last. */
export interface Chain {
  steps: FlowStep[]
  passes: string[][]
  fix: FixStep
}

/** How often something changed, in so many comparisons of one frame with the one before. */
export interface Changes {
  changes: number
  comparisons: number
}

/** With few comparisons, one change may be the rare one. */
export function mayRarelyChange({ changes, comparisons }: Changes): boolean {
  return changes <= Math.max(comparisons, RARELY_CHANGES.fewestFrames) * RARELY_CHANGES.share
}

export interface DeadChain extends Chain {
  /** The step that clears its result away. */
  overwriter?: FlowStep
  /** Its last pass is drawn at another time in the frame too, and is needed then. */
  isRepeat: boolean
}

/** Those that nothing reads, in any of the frames. */
export function deadChains(needs: Needs): DeadChain[] {
  const { flows } = needs
  const { steps } = flows.at(-1)!
  const all = flows.flatMap((flow) => flow.steps)
  const liveTurns = new Set(all.flatMap((step) => (needs.isDead(step) ? [] : step.turn)))
  const isDead = ({ turn, pass, writes }: FlowStep) =>
    pass.length > 0 && writes.length > 0 && !liveTurns.has(turn)
  const lastDrawOf = (chain: FlowStep[]) => chain.findLast(({ kind }) => kind === 'draw')
  const chains = followed(steps.filter(isDead)).filter(lastDrawOf)
  // One change ends all that lead to the same pass.
  return linked(chains, (chain) => [String(lastDrawOf(chain)!.pass)]).flatMap((alike) => {
    const chain = alike.flat()
    const last = lastDrawOf(chain)!
    const isInPass = (step: FlowStep) =>
      step.kind === 'draw' && String(step.pass) === String(last.pass)
    if (!flows.every((flow) => flow.steps.some((step) => isInPass(step) && isDead(step)))) return []
    const overwriter = steps
      .slice(steps.indexOf(last))
      .find(
        (step) =>
          !isDead(step) &&
          step.writes.some(
            ({ image, how }) => how === 'replaces' && image === last.writes[0].image,
          ),
      )
    const keys = [...new Set(chain.map(({ turn }) => turn))]
    const isRepeat = all.some((step) => isInPass(step) && !isDead(step))
    return {
      steps: chain,
      passes: passesOf(chain),
      fix: { kind: 'leaveOut', keys },
      overwriter,
      isRepeat,
    }
  })
}

/** Each step goes with the latest that wrote what it reads, or what it draws over. */
function followed(steps: FlowStep[]): FlowStep[][] {
  /** By image. */
  const writers = new Map<string, string>()
  const writersOf = (read: string) =>
    [...writers].flatMap(([image, at]) => ([image, resourceOf(image)].includes(read) ? at : []))
  const links = new Map(
    steps.map((step, at) => {
      const under = step.writes.flatMap(({ image, how }) => (how === 'replaces' ? [] : image))
      const own = [
        String(at),
        ...[...step.reads, ...under, ...(step.kind === 'mipmaps' ? writtenBy(step) : [])].flatMap(
          writersOf,
        ),
      ]
      for (const { image } of step.writes) writers.set(image, String(at))
      return [step, own]
    }),
  )
  return linked(steps, (step) => links.get(step)!)
}

/** Those that every frame draws, with the same result in all or nearly all. `changes` are by image. */
export function unchangedChains(
  needs: Needs,
  changes: Map<string, Changes>,
  isWanted: (steps: FlowStep[]) => boolean,
): (Chain & Changes)[] {
  const { flows, carried } = needs
  const changesOf = ({ steps }: TargetGroup) =>
    [...new Set(steps.flatMap(({ writes }) => writes.map(({ image }) => image)))].flatMap(
      (image) => changes.get(image) ?? [],
    )
  const isRedrawn = ({ resources }: TargetGroup) =>
    flows.every(({ steps }) =>
      steps.some(
        (step) => step.kind === 'draw' && writtenBy(step).some((id) => resources.includes(id)),
      ),
    )
  const isPlain = (step: FlowStep) =>
    !step.escapes && step.writes.every(({ image }) => !carried.has(image))
  const unchanged = targetGroups(flows.at(-1)!).filter(
    (group) =>
      !group.resources.includes(CANVAS) &&
      isWanted(group.steps) &&
      changesOf(group).length > 0 &&
      changesOf(group).every(mayRarelyChange) &&
      group.steps.every(isPlain) &&
      group.steps.some((step) => step.kind === 'draw' && !needs.isDead(step)) &&
      isRedrawn(group),
  )
  const readBy = (steps: FlowStep[]) => steps.flatMap(({ reads }) => reads.map(resourceOf))
  const inside = new Set(unchanged.flatMap(({ steps }) => steps))
  // One that the rest of the frame reads too goes on being drawn, whatever becomes of its other readers.
  const shared = new Set(readBy(flows.at(-1)!.steps.filter((step) => !inside.has(step))))
  const feeders = new Set(
    unchanged.flatMap(({ resources }) => (resources.some((id) => shared.has(id)) ? [] : resources)),
  )
  const linksOf = ({ resources, steps }: TargetGroup) => [
    ...resources,
    ...readBy(steps).filter((id) => feeders.has(id)),
  ]
  return linked(unchanged, linksOf).map((groups) => {
    const steps = flows
      .at(-1)!
      .steps.filter((step) => groups.some((group) => group.steps.includes(step)))
    const all = groups.flatMap(changesOf)
    return {
      steps,
      passes: passesOf(steps),
      fix: { kind: 'keep', resources: groups.flatMap(({ resources }) => resources) },
      changes: Math.max(...all.map((each) => each.changes)),
      comparisons: Math.min(...all.map((each) => each.comparisons)),
    }
  })
}

/** Resources that every frame uploads the same data to, and nothing else writes to. */
export function repeatedUploads({ flows }: Needs): { resource: string; bytes: number }[] {
  const byFrame = flows.map(({ steps }) => {
    const writers = new Map<string, FlowStep[]>()
    for (const step of steps) {
      // Its mipmaps are made again only because of the upload.
      for (const id of step.kind === 'mipmaps' ? [] : writtenBy(step)) {
        if (!writers.has(id)) writers.set(id, [])
        writers.get(id)!.push(step)
      }
    }
    return writers
  })
  const hashesOf = (steps: FlowStep[] = []) => steps.map(({ data }) => data?.hash).join()
  return [...byFrame.at(-1)!].flatMap(([resource, steps]) => {
    const bytes = sum(steps.map(({ data }) => data?.bytes ?? NaN))
    const isRepeated = () =>
      byFrame.every((writers) => hashesOf(writers.get(resource)) === hashesOf(steps))
    return bytes >= LEAST_REPEATED_BYTES && isRepeated() ? { resource, bytes } : []
  })
}

/** The keys of parts that every frame draws, and whose absence a picture would be sure to show. */
export function visibleParts(needs: Needs): string[] {
  const [first, ...others] = needs.flows.map(({ steps }) => {
    const isVisible = new Map<string, boolean>()
    for (const step of steps.filter(({ kind }) => kind === 'draw')) {
      const isOwn = needs.isOnlyShown(step) && needs.isOnCleared(step)
      isVisible.set(step.key, isOwn && (isVisible.get(step.key) ?? true))
    }
    return isVisible
  })
  return [...first.keys()].filter((key) => [first, ...others].every((each) => each.get(key)))
}

/** Those of the visible parts whose draws are all opaque, cull no faces, and are still made after `fixes`. */
export function twoSidedParts(needs: Needs, fixes: FixStep[]): string[] {
  const isDropped = (step: FlowStep) =>
    fixes.some((fix) =>
      fix.kind === 'keep'
        ? writtenBy(step).some((id) => fix.resources.includes(id))
        : fix.kind === 'leaveOut' && [step.key, step.turn].some((key) => fix.keys.includes(key)),
    )
  const isSuited = (step: FlowStep) => step.isOpaque && step.isTwoSided && !isDropped(step)
  const draws = needs.flows.at(-1)!.steps.filter(({ kind }) => kind === 'draw')
  const others = new Set(draws.flatMap((step) => (isSuited(step) ? [] : step.key)))
  return visibleParts(needs).filter((key) => !others.has(key))
}

/** Textures with mipmaps, which no frame writes to, and which only the picture depends on. */
export function mipmappedTextures(needs: Needs): string[] {
  const steps = needs.flows.flatMap((flow) => flow.steps)
  const written = new Set(steps.flatMap(writtenBy))
  const unseen = new Set(steps.flatMap((step) => (needs.isOnlyShown(step) ? [] : step.reads)))
  return Object.entries(needs.flows.at(-1)!.resources).flatMap(
    ([id, { spareLevels, wasCopied }]) =>
      spareLevels > 1 && !written.has(id) && !unseen.has(id) && !wasCopied ? id : [],
  )
}

/** Two or more opaque draws in a row to one target. */
export function opaqueRuns(needs: Needs): FlowStep[][] {
  const runs: FlowStep[][] = [[]]
  for (const step of needs.flows.at(-1)!.steps) {
    if (step.kind === 'upload') continue
    const isOpaque = step.isOpaque && needs.isOnlyShown(step)
    if (!isOpaque || String(step.target) !== String(runs.at(-1)![0]?.target)) runs.push([])
    if (isOpaque) runs.at(-1)!.push(step)
  }
  return runs.filter((steps) => sum(steps.map(({ calls }) => calls)) > 1)
}

/** Those that can be drawn at another size or with no samples, with no effect but on the picture. */
export function changeableTargets(needs: Needs): TargetGroup[] {
  const isPlain = (step: FlowStep) => needs.isOnlyShown(step) || needs.isDead(step)
  return targetGroups(needs.flows.at(-1)!).filter(
    ({ steps }) =>
      steps.every(isPlain) && steps.some((step) => step.kind === 'draw' && !needs.isDead(step)),
  )
}

/** Those with the canvas's shape, which are taken to follow its size. */
export function screenTargets({ flows, resources }: Needs): string[] {
  const canvas = resources[CANVAS]
  const aspect = canvas.width / canvas.height
  const hasItsShape = (id: string) =>
    Math.abs(resources[id].width - resources[id].height * aspect) <= 1 + aspect
  return targetGroups(flows.at(-1)!).flatMap((group) =>
    group.resources.every(hasItsShape) && !isShadow(group.steps) ? group.resources : [],
  )
}
