// Sorts the steps of a frame into those that belong together.

import { type Flow, type FlowStep, resourceOf } from '../../model/flow.js'

/** Resources that are drawn to together, or resolved into each other. They share a size. */
export interface TargetGroup {
  resources: string[]
  /** All that write to them on the GPU, in order. */
  steps: FlowStep[]
}

/** Items that share a link are in one group, in their own order. */
export function linked<Item>(items: Item[], linksOf: (item: Item) => string[]): Item[][] {
  const parents = new Map<string, string>()
  const rootOf = (link: string): string => (parents.has(link) ? rootOf(parents.get(link)!) : link)
  for (const links of items.map(linksOf)) {
    for (const link of links)
      if (rootOf(link) !== rootOf(links[0])) parents.set(rootOf(link), rootOf(links[0]))
  }
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const root = rootOf(linksOf(item)[0])
    if (!groups.has(root)) groups.set(root, [])
    groups.get(root)!.push(item)
  }
  return [...groups.values()]
}

export function writtenBy({ writes }: FlowStep): string[] {
  return writes.map(({ image }) => resourceOf(image))
}

export function targetGroups({ steps, resources }: Flow): TargetGroup[] {
  const writers = steps.filter(({ pass, writes }) => pass.length > 0 && writes.length > 0)
  const resourcesOf = (step: FlowStep) => {
    const written = writtenBy(step)
    const isResolved = (id: string) => step.kind === 'copy' && resources[id]?.samples > 1
    return [
      ...written,
      ...(step.target ?? []).map(resourceOf),
      ...step.reads.map(resourceOf).filter(isResolved),
    ]
  }
  return linked(writers, resourcesOf).map((each) => ({
    resources: [...new Set(each.flatMap(resourcesOf))],
    steps: each,
  }))
}

/** The paths of the passes that draw, in the order in which they end. */
export function passesOf(steps: FlowStep[]): string[][] {
  const drawn = steps.filter(({ kind }) => kind === 'draw').reverse()
  return [...new Map(drawn.map(({ pass }) => [JSON.stringify(pass), pass])).values()].reverse()
}
