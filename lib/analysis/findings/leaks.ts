// Finds the groups of resources that keep growing.

import { isCatchAll, type Memory, type MemoryPoint } from '../../model/memory.js'
import type { Finding } from '../report-types.js'
import { LEAK_WORTH_REPORTING } from '../thresholds.js'
import { findGrowth, findOneOffs, type FrameRange, type Growth } from './growth.js'
import { leakWords, type Leak } from './rules/leak.js'
import type { Setting } from './rules/rule.js'

const MAX_LEAKS = 10

type Group = Memory['groups'][number]

/** Largest first. Where each frame `drawsMore`, a buffer that only gets larger follows from that. */
export function leakFindings(
  { groups, frames }: Memory,
  setting: Setting,
  drawsMore: boolean = false,
): Finding[] {
  const byPlace = new Map<string, Group[]>()
  for (const group of groups) {
    if (!group.history?.length || group.kind === 'canvas') continue
    const key = JSON.stringify([group.kind, group.stack])
    byPlace.set(key, [...(byPlace.get(key) ?? []), group])
  }
  return [...byPlace.values()]
    .flatMap((alike) => leaksAt(alike, frames))
    .filter(
      (leak) =>
        isWorthReporting(leak) && !(drawsMore && leak.kind === 'buffer' && leak.count === 0),
    )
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
      picture: null,
      stack: leak.stack,
    }))
}

/**
 * An engine makes all its resources from one line, so a group that grows is a leak by itself. What
 * leaks may also have another name or size each time, so the other groups are tried as one.
 */
function leaksAt(groups: Group[], frames: FrameRange): Leak[] {
  // Textures are distinguished by name. A mesh's buffers leak as one.
  const areApart = groups[0].kind === 'texture'
  const growing = groups.filter((group) => {
    const leak = !isCatchAll(group) && leakOf([group], frames)
    return leak && (!areApart || isWorthReporting(leak))
  })
  const others = withoutOneOffs(
    groups.filter((group) => !growing.includes(group)),
    frames,
  )
  const pooled = leakOf(others, frames) ? [others] : others.filter(isCatchAll).map((one) => [one])
  const parts = [...growing.map((group) => [group]), ...pooled].filter((part) =>
    leakOf(part, frames),
  )
  const whole = !areApart && leakOf(parts.flat(), frames)
  return whole ? [whole] : parts.map((part) => leakOf(part, frames)!)
}

function isWorthReporting({ growth, bytes }: Leak): boolean {
  return growth.rises >= LEAK_WORTH_REPORTING.rises || bytes >= LEAK_WORTH_REPORTING.bytes
}

function withoutOneOffs(groups: Group[], frames: FrameRange): Group[] {
  const additions = groups.map((group) => {
    const history = group.history!
    const rises = history.filter(([, , bytes], index) => bytes > history[index - 1]?.[2])
    const size = Math.max(...history.map(([, count, bytes]) => count && bytes / count))
    return { group, size, frames: rises.map(([frame]) => frame) }
  })
  const oneOffs = findOneOffs(additions, frames)
  return additions.flatMap((each) => (oneOffs.has(each) ? [] : each.group))
}

function leakOf(groups: Group[], frames: FrameRange): Leak | null {
  const history = addedUp(groups.map((group) => group.history!))
  const growthOf = (column: 1 | 2): Growth | null =>
    findGrowth(
      history.map((point) => [point[0], point[column]]),
      frames,
    )
  const [byCount, byBytes] = [growthOf(1), growthOf(2)]
  const growth = byBytes ?? byCount
  if (!growth) return null
  const bytes = byBytes?.amount ?? Math.max(history.at(-1)![2] - history[0][2], 0)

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
