// Chooses the scopes that get a line of the table. The rest fold into one line under each parent.

import type { Report, Times } from '../analysis/report-types.js'
import { sum } from '../model/statistics.js'
import { isWholeProfile, type Entry } from './report-entries.js'

/** A table this short can be read as it is. */
const MAX_UNFOLDED_SCOPES = 12
/** The bar is the first of these shares that leaves at most `MAX_SHOWN_SCOPES`, or else the last. */
const BARS = [0.005, 0.01, 0.02, 0.05]
const MAX_SHOWN_SCOPES = 25
/** Below this, a share of a nearly idle main thread is only the clock's ticks. */
const MIN_CPU_MS = 0.2
/** A spike is a worst frame that adds this part of an average frame, and this much time. */
const MIN_SPIKE = { share: 0.25, ms: 1 }
const MAX_SPIKES = 10

export interface Folding {
  shown: Set<Entry>
  /** What is folded takes less than this share, each. */
  bar: number
  /** Those that have a spike, and are folded because many others have a larger one. */
  foldedSpikes: Set<Entry>
}

/** A flat table goes by each scope's own time, and needs no ancestors. */
export function fold(
  report: Report,
  entries: Entry[],
  isFlat: boolean,
  showsAll: boolean,
): Folding {
  if (showsAll || entries.length <= MAX_UNFOLDED_SCOPES) {
    return { shown: new Set(entries), bar: 0, foldedSpikes: new Set() }
  }
  const cost = wholeCost(report, entries, 'cost')
  const cpuCost = wholeCost(report, entries, 'cpuCost')
  const shares = entries.map((entry) => {
    const figures = isFlat ? entry.own : entry.whole
    const cpuShare = (figures.cpuMs ?? 0) >= MIN_CPU_MS ? figures.cpuCost / cpuCost : 0
    return Math.max(figures.cost / cost || 0, cpuShare || 0)
  })
  const over = (bar: number) => entries.filter((_, index) => shares[index] >= bar)
  const bar = BARS.find((each) => over(each).length <= MAX_SHOWN_SCOPES) ?? BARS.at(-1)!
  const shown = new Set(over(bar))
  const spikes = findSpikes(
    entries.filter((entry) => !shown.has(entry)),
    entries,
  )
  for (const entry of spikes.slice(0, MAX_SPIKES)) shown.add(entry)
  if (isFlat) {
    unfoldIfAlone(entries, shown)
  } else {
    // A set's loop visits what is added during it, so this climbs to the roots.
    for (const { parent } of shown) if (parent) shown.add(parent)
    const roots = entries.filter(({ parent }) => !parent)
    if (roots.length === 1) shown.add(roots[0])
    unfoldIfAlone(roots, shown)
    for (const { children } of shown) unfoldIfAlone(children, shown)
  }
  return { shown, bar, foldedSpikes: new Set(spikes.filter((entry) => !shown.has(entry))) }
}

/** That of the frames; with none, of everything but time that may be idle. */
function wholeCost(report: Report, entries: Entry[], clock: 'cost' | 'cpuCost'): number {
  const roots = entries.filter(
    ({ parent, isInFrame }) => !parent && isInFrame === report.frames > 0,
  )
  return sum(
    roots.map((root) => root.whole[clock] - (isWholeProfile(report, root) ? root.own[clock] : 0)),
  )
}

/** Largest first. By own time, as a parent has every spike of its children. */
function findSpikes(candidates: Entry[], entries: Entry[]): Entry[] {
  const frame = entries.find(({ isInFrame }) => isInFrame)?.whole
  if (!frame) return []
  const frameMs = Math.max(frame.gpuMs ?? 0, frame.cpuMs ?? 0)
  const leastMs = Math.max(frameMs * MIN_SPIKE.share, MIN_SPIKE.ms)
  return candidates
    .map((entry) => {
      // Work between frames may happen once, and then has nothing to stand out from.
      const onceMs = entry.isInFrame ? 0 : Math.max(entry.own.gpuMs ?? 0, entry.own.cpuMs ?? 0)
      return { entry, ms: Math.max(spikeMs(entry), onceMs) }
    })
    .filter(({ ms }) => ms >= leastMs)
    .sort((a, b) => b.ms - a.ms)
    .map(({ entry }) => entry)
}

/** How far its worst frame is above its average one. It answers for children that aren't listed. */
function spikeMs({ scope, children, own, whole }: Entry): number {
  const excessMs = (times: Times, averageMs: number | null) => (times ? times.max - averageMs! : 0)
  return children.length > 0
    ? Math.max(excessMs(scope.gpuSelfMs, own.gpuMs), excessMs(scope.cpuSelfMs, own.cpuMs))
    : Math.max(excessMs(scope.gpuMs, whole.gpuMs), excessMs(scope.cpuMs, whole.cpuMs))
}

/** A line that stands for one scope saves nothing. */
function unfoldIfAlone(siblings: Entry[], shown: Set<Entry>): void {
  const folded = siblings.filter((entry) => !shown.has(entry))
  if (folded.length === 1 && folded[0].children.length === 0) shown.add(folded[0])
}
