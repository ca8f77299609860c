// The notes under a report's table.

import type { Report } from '../analysis/report-types.js'
import { isSoftwareRenderer } from '../model/renderer.js'
import { formatMs } from './numbers.js'
import { type Entry, namesAlong } from './report-entries.js'
import { shortened } from './terminal-text.js'

/** What the table shows, which decides what needs explaining. */
export interface TableFacts {
  hasPresence: boolean
  hasLatency: boolean
  hasTinyTime: boolean
}

/** What the reader of a table with these columns should know. */
export function footnotes(
  report: Report,
  entries: Entry[],
  table: TableFacts,
  omissions: string[],
): string[] {
  return [
    ...averageNotes(report, entries, table),
    ...omissions,
    ...clockNotes(report, table),
    ...idleClockNote(report),
    ...(report.search?.notes ?? []),
    ...report.notes,
  ]
}

function averageNotes(report: Report, entries: Entry[], { hasPresence }: TableFacts): string[] {
  const { frames, hitches, scopes, tracks, unit } = report
  if (unit || !scopes.some(({ samples }) => samples > 1)) return []
  if (frames === 0) {
    const isTotal = scopes[0].path[0] === 'profile' && tracks !== 'unknown'
    const what = isTotal ? 'Times and calls are totals' : 'Times are means'
    return [`${what}; the median and the rest are for each outermost scope.`]
  }
  return [
    'Times are for the average frame; calls with the same path add up.',
    hasPresence && 'A frame without the scope counts as 0, except in p95, max and latency.',
    entries.some(({ isInFrame }) => !isInFrame) &&
      'Outside frames, times are for each outermost scope.',
    ...(hitches > 0 ? hitchNotes(report, entries) : []),
  ].filter((line) => line !== false)
}

/** The table has no column that would show a spike on the CPU. */
function hitchNotes({ hitches, findings }: Report, entries: Entry[]): string[] {
  const leftOut = `Averages leave out ${hitches} frame${hitches === 1 ? '' : 's'} that took over twice as long as the rest.`
  if (findings?.some(({ when }) => when === 'slow frames')) return [leftOut]
  const framed = entries.filter(({ isInFrame, scope }) => isInFrame && !scope.outlierOnly)
  // The other clock may wander by more, without having made a hitch.
  const frame = framed[0]
  const isOnCpu = !frame.scope.gpuMs || (frame.scope.cpuMs !== null && !hasGpuHitch(frame))
  const field = isOnCpu ? 'cpuSelfMs' : 'gpuSelfMs'
  const excessMs = ({ scope }: Entry) => scope[field]!.max - scope.average[field]!
  const entry = framed.reduce((a, b) => (excessMs(b) > excessMs(a) ? b : a))
  const { max } = entry.scope[field]!
  const path = shortened(namesAlong(entry).join(' > '), 200)
  return [
    leftOut,
    `The worst spike is ${formatMs(max)} ms${isOnCpu ? ' on the CPU' : ''}, in ${path}` +
      `${entry.children.length > 0 ? ' itself' : ''}.`,
  ]
}

function hasGpuHitch({ scope: { gpuMs, average } }: Entry): boolean {
  return gpuMs!.max > 2 * average.gpuMs! + 1
}

function clockNotes(report: Report, { hasLatency, hasTinyTime }: TableFacts): string[] {
  const { timer, tracks, latencyUncertaintyMs, scopes } = report
  return [
    timer === 'sync' &&
      "The GPU was drained at each scope boundary: times include the CPU's, and the app ran slower.",
    hasLatency &&
      'Latency, from issue to start on the GPU, is an estimate' +
        (latencyUncertaintyMs === null ? '.' : `, good to ±${latencyUncertaintyMs.toFixed(1)} ms.`),
    !scopes.some(({ latencyMs }) => latencyMs) &&
      tracks === 'both' &&
      "Latency is unknown: these times can't be placed on the CPU's clock.",
    hasTinyTime && "< marks a time below the clock's resolution, or too small to print.",
  ].filter((line) => line !== false)
}

function idleClockNote({ pace, renderer }: Report): string[] {
  const idleShare = pace ? 1 - pace.gpuMs / pace.intervalMs : 0
  if (!(idleShare > 0.5) || !renderer || renderer === 'unknown' || isSoftwareRenderer(renderer))
    return []
  return [
    `The GPU was idle ${Math.floor(idleShare * 100)}% of the time, so its clock has probably dropped: ` +
      'times may read longer than under load, and hide a change.',
  ]
}
