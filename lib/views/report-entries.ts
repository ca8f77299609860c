// A report's scopes as a tree, with the figures that its text shows: those that add up to the parent's.

import type { Report, ScopeReport, Times } from '../analysis/report-types.js'
import { ESTIMATE, isEstimate } from '../model/pass-times.js'
import { sum } from '../model/statistics.js'
import { shortened } from './terminal-text.js'

const SHOWN_COUNTS = ['draws', 'primitives', 'uploadBytes'] as const

/** In the average frame. Outside frames, for a run of the outermost scope; in a `profile`, in all. */
export interface Figures {
  gpuMs: number | null
  cpuMs: number | null
  /** In a profile whose unit is not a time. */
  weight: number | null
  draws: number | null
  primitives: number | null
  uploadBytes: number | null
  share: number | null
  /** Over the whole recording, on the clock that ranks, and on the CPU's. Any two can be compared. */
  cost: number
  cpuCost: number
}

export interface Entry {
  scope: ScopeReport
  parent: Entry | null
  children: Entry[]
  isInFrame: boolean
  /** The share of frames that hold it. 1 outside frames. */
  presence: number
  /** Seen only in frames that no average covers. */
  isInSlowFramesOnly: boolean
  calls: number | null
  /** With its children, and without. */
  whole: Figures
  own: Figures
}

/** Parents before children. A report that the first release made has no `average`, and is read too. */
export function entriesOf(report: Report): Entry[] {
  const open: Entry[] = []
  const entries = report.scopes.map((scope) => {
    open.length = scope.path.length - 1
    const entry = entryOf(report, scope, open[0]?.scope ?? scope, open.at(-1) ?? null)
    entry.parent?.children.push(entry)
    open.push(entry)
    return entry
  })
  const frameCost = entries.find(({ isInFrame }) => isInFrame)?.whole.cost
  for (const { isInFrame, isInSlowFramesOnly, whole, own, children } of entries) {
    for (const count of children.length > 0 ? SHOWN_COUNTS : []) {
      const inChildren = sum(children.map((child) => child.whole[count] ?? 0))
      if (whole[count] !== null) own[count] = Math.max(whole[count] - inChildren, 0)
    }
    if (!isInFrame) continue
    for (const figures of [whole, own]) {
      figures.share = frameCost && !isInSlowFramesOnly ? figures.cost / frameCost : null
    }
  }
  return entries
}

function entryOf(report: Report, scope: ScopeReport, root: ScopeReport, parent: Entry | null) {
  const { frames, hitches, unit, tracks } = report
  const { path, samples, outlierOnly, average, weight } = scope
  const isInFrame = frames > 0 && path[0] === 'frame'
  const isTotal = unit !== null || (path[0] === 'profile' && tracks !== 'unknown')
  const perRun = outlierOnly ? 0 : samples / (isTotal ? 1 : root.samples)
  const msOf = (field: keyof typeof average) => {
    const times = scope[field]
    return times && (isInFrame ? average[field] : times.mean * perRun)
  }
  const costOf = (ms: number | null) => (ms ?? 0) * (isTotal ? 1 : root.samples)
  const countOf = (count: number | null | undefined) =>
    typeof count !== 'number' || outlierOnly ? null : count * perRun
  const figures = (isOwn: boolean): Figures => {
    const gpuMs = msOf(isOwn ? 'gpuSelfMs' : 'gpuMs')
    const cpuMs = msOf(isOwn ? 'cpuSelfMs' : 'cpuMs')
    const amount = weight?.[isOwn ? 'self' : 'total'] ?? null
    return {
      gpuMs,
      cpuMs,
      weight: amount,
      draws: countOf(scope.draws),
      primitives: countOf(scope.counts?.primitives),
      uploadBytes: countOf(scope.counts?.uploadBytes),
      share: isOwn ? scope.selfShare : scope.share,
      cost: amount ?? costOf(gpuMs ?? cpuMs),
      cpuCost: costOf(cpuMs),
    }
  }
  const whole = figures(false)
  const isUnaveraged = isInFrame && samples <= hitches && !whole.gpuMs && !whole.cpuMs
  const entry: Entry = {
    scope,
    parent,
    children: [],
    isInFrame,
    presence: isInFrame ? perRun : 1,
    isInSlowFramesOnly: outlierOnly || (isUnaveraged && tookTime(scope.gpuMs, scope.cpuMs)),
    calls: scope.calls === null || outlierOnly ? null : scope.calls * perRun,
    whole,
    own: figures(true),
  }
  return entry
}

function tookTime(...clocks: Times[]): boolean {
  return clocks.some((times) => times?.max)
}

/** Whether its own time may be idle time. */
export function isWholeProfile({ tracks, overlapMs }: Report, { scope: { path } }: Entry): boolean {
  // Where passes can overlap, the root is their sum and holds no time of its own.
  const canHoldIdleTime = tracks !== 'unknown' && overlapMs === undefined
  return path.length === 1 && path[0] === 'profile' && canHoldIdleTime
}

export function nameOf({ scope: { path, estimate }, isInSlowFramesOnly }: Entry): string {
  const name = shortened(path[path.length - 1]) || '""'
  return (
    name +
    (estimate && !isEstimate(name) ? ESTIMATE : '') +
    (isInSlowFramesOnly ? ' (slow frames only)' : '')
  )
}

export function namesAlong(entry: Entry): string[] {
  return [...entry.scope.path.slice(0, -1).map((name) => shortened(name)), nameOf(entry)]
}
