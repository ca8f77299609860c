// The memory of a recording, as a report gives it.

import type { Memory, ResourceGroup } from '../model/memory.js'
import type { Heap } from '../model/thread.js'
import type { MemoryReport } from './report-types.js'

export function reportMemory(
  { bytes, peakBytes, isPartial, groups, loss }: Memory,
  heap?: Heap,
): MemoryReport {
  return {
    bytes,
    peakBytes,
    isPartial: isPartial === true,
    resources: resourcesOf(groups),
    atContextLoss: loss ? { bytes: loss.bytes, resources: resourcesOf(loss.groups) } : null,
    heapBytes: heap?.bytes ?? null,
  }
}

function resourcesOf(groups: ResourceGroup[]): MemoryReport['resources'] {
  return groups.flatMap(({ kind, name, count, bytes, stack }) =>
    kind === 'program' || count === 0 ? [] : { kind, name, count, bytes, stack },
  )
}
