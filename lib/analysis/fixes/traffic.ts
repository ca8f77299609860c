// The bytes that each pass would load and store on a tiling GPU, which keeps a pass's target on its chip.

import type { Traffic } from '../../model/fixes.js'
import { type Flow, type FlowStep, resourceOf } from '../../model/flow.js'
import { sum } from '../../model/statistics.js'

type Bytes = Pick<Traffic, 'loadedBytes' | 'storedBytes'> & { pass: string[] }

export function bytesByPass({ steps, resources }: Flow): Bytes[] {
  const bytesOf = (images: Iterable<string>) =>
    sum([...images].map((image) => resources[resourceOf(image)]?.imageBytes ?? 0))
  const byPass = new Map<string, Bytes>()
  /** The browser has cleared these, and nothing has drawn to them yet. */
  const blank = new Set(
    steps.flatMap(({ kind, pass, writes }) =>
      kind === 'clear' && pass.length === 0 ? writes.map(({ image }) => image) : [],
    ),
  )
  for (const visit of visitsOf(steps)) {
    const [loaded, stored, held] = [new Set<string>(), new Set<string>(), new Set<string>()]
    for (const { kind, reads, writes, target = [], discards = [] } of visit) {
      const tested = reads.filter((image) => kind === 'copy' || target.includes(image))
      const needed = [
        ...tested,
        ...writes.flatMap(({ image, how }) => (how === 'replaces' ? [] : image)),
      ]
      for (const image of needed) if (!held.has(image) && !blank.has(image)) loaded.add(image)
      for (const image of needed) held.add(image)
      for (const { image } of writes) for (const set of [held, stored]) set.add(image)
      for (const image of discards) stored.delete(image)
    }
    for (const image of held) blank.delete(image)
    const { pass } = visit.findLast(({ kind }) => kind === 'draw') ?? visit[0]
    const bytes = byPass.get(JSON.stringify(pass)) ?? { pass, loadedBytes: 0, storedBytes: 0 }
    bytes.loadedBytes += bytesOf(loaded)
    bytes.storedBytes += bytesOf(stored)
    byPass.set(JSON.stringify(pass), bytes)
  }
  return [...byPass.values()]
}

/** A visit lasts while the target stays the same. A blit that resolves it is its end. */
function visitsOf(steps: FlowStep[]): FlowStep[][] {
  const visits: FlowStep[][] = []
  let target: string[] | undefined
  for (const step of steps) {
    if (step.kind === 'upload') continue
    const resolves = step.kind === 'copy' && step.reads.some((image) => target?.includes(image))
    const goesOn = resolves || (target && !step.opens && String(step.target) === String(target))
    if (goesOn) visits.at(-1)!.push(step)
    else if (step.pass.length > 0 && (step.target?.length || step.reads.length > 0))
      visits.push([step])
    target =
      step.kind === 'copy' || step.pass.length === 0 || !step.target?.length
        ? undefined
        : step.target
  }
  return visits
}
