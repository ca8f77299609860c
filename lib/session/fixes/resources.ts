// Names the resources that fixes are about, and finds those that are never used.

import { WASTED_MEMORY } from '../../analysis/thresholds.js'
import { CANVAS, type FlowResource } from '../../model/flow.js'
import type { Stack } from '../../model/stack.js'
import type { Proof } from './proof.js'
import type { Watch } from './watch.js'

type Described = Pick<FlowResource, 'groupId' | 'width' | 'height'>

export function describeResource(
  { frozen }: Watch,
  { groupId, width, height }: Described,
): { name: string; stack: Stack } {
  const unknown = {
    name: width > 0 ? `${width}×${height}` : 'made before the profiler came',
    stack: [],
  }
  const { name, stack } = frozen.context.groupOf(groupId) ?? unknown
  return { name, stack }
}

export function isMuchMemory({ report }: Watch, bytes: number): boolean {
  return bytes >= Math.max(WASTED_MEMORY.bytes, (report.memory?.bytes ?? 0) * WASTED_MEMORY.share)
}

export async function unusedResources(watch: Watch): Promise<Proof[]> {
  const { width = 0, height = 0 } = watch.needs.resources[CANVAS] ?? {}
  const groups = new Map<string, { name: string; stack: Stack; count: number; bytes: number }>()
  for (const unused of await watch.wait(watch.frozen.frame.unused())) {
    // It may be waiting for a click, to pick from.
    if (unused.isTarget && unused.width * unused.height <= width * height) continue
    const described = describeResource(watch, unused)
    // With no name and no line of the app's, it is one that an engine keeps for itself.
    const isOwn = watch.frozen.context.groupOf(unused.groupId)?.isOwn
    if (!isOwn && /^\d+×\d+/.test(described.name)) continue
    const key = JSON.stringify(described)
    const { count = 0, bytes = 0 } = groups.get(key) ?? {}
    groups.set(key, { ...described, count: count + 1, bytes: bytes + unused.bytes })
  }
  return [...groups.values()]
    .filter(({ bytes }) => isMuchMemory(watch, bytes))
    .map((group) => ({ fix: { kind: 'unused-resource', ...group }, steps: [] }))
}
