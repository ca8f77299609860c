// Compares counts and memory. They have no noise, but a scene that moves is never caught at the same frames.

import { REPORTED_COUNTS } from '../../model/counters.js'
import type { Memory, ResourceGroup } from '../../model/memory.js'
import { mean, sum } from '../../model/statistics.js'
import { byContext } from './contexts.js'
import type { ScopeCounts, Spread } from './run-counts.js'
import { pathKey, type Run } from './runs.js'
import type { CountChange, MemoryChange } from './types.js'

const NONE: Spread = { mean: 0, lowQuartile: 0, highQuartile: 0, max: 0 }
const MAX_RESOURCES = 20

/** The counts that changed, parents first. `threshold` is for those that differ only in some frames. */
export function diffCounts(base: Run[], head: Run[], threshold: number): CountChange[] {
  return [...byContext([base, head], ({ context }) => context)].flatMap(([context, sides]) => {
    const byKey = sides.map((runs) =>
      runs.map(({ counts }) => new Map(counts.map((scope) => [pathKey(scope.path), scope]))),
    )
    const paths = new Map(
      byKey.flat().flatMap((scopes) => [...scopes].map(([key, { path }]) => [key, path])),
    )
    return [...paths].flatMap(([key, path]) =>
      REPORTED_COUNTS.flatMap((count): CountChange[] => {
        const scopes = byKey.map((runs) => runs.map((each) => each.get(key)))
        const [before, after] = scopes.map((side, index) => {
          const isCounted = sides[index].every(({ countNames }) => countNames.includes(count))
          return isCounted
            ? overRuns(side.map((scope) => (scope ? scope.counts[count] : NONE)))
            : null
        })
        if (!before || !after) return []
        const isMore = exceeds(after, before, threshold)
        if (!isMore && !exceeds(before, after, threshold)) return []
        const verdict = presenceOf(scopes) ?? (isMore ? 'more' : 'fewer')
        return [{ path, context, count, base: before.mean, head: after.mean, verdict }]
      }),
    )
  })
}

function presenceOf([base, head]: (ScopeCounts | undefined)[][]): 'added' | 'removed' | undefined {
  if (!base.some(Boolean)) return 'added'
  return head.some(Boolean) ? undefined : 'removed'
}

/** Null if any run doesn't know. */
function overRuns(spreads: (Spread | undefined)[]): Spread | null {
  if (spreads.includes(undefined)) return null
  const all = (figure: keyof Spread) => spreads.map((spread) => spread![figure])
  if (spreads.length === 0) return NONE
  return {
    mean: mean(all('mean')),
    lowQuartile: Math.min(...all('lowQuartile')),
    highQuartile: Math.max(...all('highQuartile')),
    max: Math.max(...all('max')),
  }
}

/** In its usual frame, by any amount; or in some frames, with a mean beyond the threshold. */
function exceeds(one: Spread, other: Spread, threshold: number): boolean {
  if (one.mean <= other.mean) return false
  if (one.lowQuartile > other.highQuartile) return true
  // The mean alone also moves with how many rare events a recording happens to catch.
  const figures = ['lowQuartile', 'highQuartile', 'max'] as const
  return one.mean > other.mean * (1 + threshold) && figures.some((each) => one[each] > other[each])
}

/** One for each context whose memory both sides know. */
export function diffMemory(base: Run[], head: Run[], threshold: number): MemoryChange[] {
  return [...byContext([base, head], ({ context }) => context)].flatMap(([context, sides]) => {
    const all = sides.map((runs) => runs.flatMap(({ memory }) => memory ?? []))
    if (all.some(({ length }) => length === 0)) return []
    const [before, after] = all.map(
      (side) => side.map(liveAtEnd).sort((a, b) => a.bytes - b.bytes)[side.length >> 1],
    )
    const isSteady = all.every((side) =>
      side.every(({ totals }) => totals.every(([, bytes]) => bytes === liveAtEnd(side[0]).bytes)),
    )
    const change = after.bytes - before.bytes
    const isSame = Math.abs(change) <= (isSteady ? 0 : before.bytes * threshold)
    return {
      context,
      baseBytes: before.bytes,
      headBytes: after.bytes,
      verdict: isSame ? 'same' : change > 0 ? 'more' : 'less',
      resources: isSame ? [] : changedResources(before.groups, after.groups),
    } satisfies MemoryChange
  })
}

/** A lost context has nothing left, which is no saving. */
function liveAtEnd(memory: Memory): { bytes: number; groups: ResourceGroup[] } {
  return memory.loss && memory.loss.bytes > memory.bytes ? memory.loss : memory
}

/** By kind and name, since lines move with every edit. */
function changedResources(base: ResourceGroup[], head: ResourceGroup[]): MemoryChange['resources'] {
  const byName = new Map<string, [base: ResourceGroup[], head: ResourceGroup[]]>()
  ;[base, head].forEach((groups, side) => {
    for (const group of groups) {
      const key = `${group.kind} ${group.name}`
      if (!byName.has(key)) byName.set(key, [[], []])
      byName.get(key)![side].push(group)
    }
  })
  return [...byName.values()]
    .map((sides) => {
      const [baseBytes, headBytes] = sides.map((groups) => sum(groups.map(({ bytes }) => bytes)))
      const { kind, name } = sides.flat()[0]
      return { kind, name, baseBytes, headBytes, stack: sides[1][0]?.stack ?? [] }
    })
    .filter(({ baseBytes, headBytes }) => baseBytes !== headBytes)
    .sort((a, b) => Math.abs(b.headBytes - b.baseBytes) - Math.abs(a.headBytes - a.baseBytes))
    .slice(0, MAX_RESOURCES)
}
