// Finds the groups of resources that keep growing.

import type { Memory, MemoryPoint } from '../../model/memory.js'
import type { Finding } from '../report-types.js'
import { findGrowth, type Growth } from './growth.js'
import { leakWords, type Leak } from './rules/leak.js'
import type { Setting } from './rules/rule.js'

/** A few small things are what any page makes as it goes. */
const WORTH_TELLING = { rises: 8, bytes: 262_144 }
const MAX_LEAKS = 10

type Group = Memory['groups'][number]

/** Largest first. */
export function leakFindings({ groups, frames }: Memory, setting: Setting): Finding[] {
  const byPlace = new Map<string, Group[]>()
  for (const group of groups) {
    if (!group.history?.length || group.kind === 'canvas') continue
    const key = JSON.stringify([group.kind, group.stack])
    byPlace.set(key, [...(byPlace.get(key) ?? []), group])
  }
  return [...byPlace.values()]
    .flatMap((alike) => leaksAt(alike, frames))
    .sort((a, b) => b.bytes - a.bytes || b.count - a.count)
    .slice(0, MAX_LEAKS)
    .map((leak) => ({
      kind: 'leak',
      subject: leak.name,
      ...leakWords(leak, setting),
      when: 'growing',
      ms: null,
      bytes: leak.bytes || null,
      frames: [],
      stack: leak.stack,
    }))
}

/** What one line leaks may have another name or size each time, so its groups are tried as one too. */
function leaksAt(groups: Group[], frames: Memory['frames']): Leak[] {
  const alone = groups.filter((group) => leakOf([group], frames))
  const together = leakOf(groups, frames)
  // Textures are told apart by name. A mesh's buffers leak as one.
  const named = groups[0].kind === 'texture' && alone.length > 1
  if (together && !named) return [together]
  return alone.map((group) => leakOf([group], frames)!)
}

function leakOf(groups: Group[], frames: Memory['frames']): Leak | null {
  const history = addedUp(groups.map((group) => group.history!))
  const growthOf = (column: 1 | 2): Growth | null =>
    findGrowth(
      history.map((point) => [point[0], point[column]]),
      frames,
    )
  const [byCount, byBytes] = [growthOf(1), growthOf(2)]
  const growth = byCount ?? byBytes
  const bytes = byBytes?.amount ?? Math.max(history.at(-1)![2] - history[0][2], 0)
  if (!growth || (growth.rises < WORTH_TELLING.rises && bytes < WORTH_TELLING.bytes)) return null

  const gainOf = ({ history }: Group, column: 1 | 2) =>
    history!.at(-1)![column] - history![0][column]
  const grown = groups
    .filter((group) => gainOf(group, 1) > 0 || gainOf(group, 2) > 0)
    .sort((a, b) => gainOf(b, 2) - gainOf(a, 2) || gainOf(b, 1) - gainOf(a, 1))
  const { kind, name, stack } = grown[0] ?? groups[0]
  const count = byCount?.amount ?? 0
  return {
    kind,
    name,
    stack,
    otherNames: Math.max(grown.length - 1, 0),
    count,
    bytes,
    growth,
  }
}

function addedUp(histories: MemoryPoint[][]): MemoryPoint[] {
  const changes = histories
    .flatMap((history) =>
      history.map(([frame, count, bytes], index): MemoryPoint => {
        const [, countBefore = 0, bytesBefore = 0] = history[index - 1] ?? []
        return [frame, count - countBefore, bytes - bytesBefore]
      }),
    )
    .sort(([a], [b]) => a - b)
  const total: MemoryPoint[] = []
  for (const [frame, count, bytes] of changes) {
    const [, countBefore = 0, bytesBefore = 0] = total.at(-1) ?? []
    if (total.at(-1)?.[0] === frame) total.pop()
    total.push([frame, countBefore + count, bytesBefore + bytes])
  }
  return total
}
