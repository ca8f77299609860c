// Writes a report as text: its summary, its table and its footnotes.

import type { Report, ScopeReport, Times } from '../analysis/report-types.js'
import { ESTIMATE, isEstimate } from '../model/pass-times.js'
import { isSoftwareRenderer } from '../model/renderer.js'
import { formatCount, formatMs, formatPercent } from './numbers.js'
import { summaryLines } from './report-summary.js'
import { estimateCells, printable, shortened } from './terminal-text.js'
import { textTable, type MeasureText } from './text-table.js'

const MIN_UNACCOUNTED_MS = 0.01
/** A unit titles a column, and every row is padded to that. */
const MAX_UNIT_CHARACTERS = 40
const LENGTH_TITLE = 'length ms'

export interface FormatOptions {
  /** List the scopes by their own time, largest first, instead of as a tree. */
  flat?: boolean
}

/** What one line of the table shows. */
type Row = Partial<ScopeReport> & { label: string }
type Column = [title: string, cell: (row: Row) => string | null | undefined]

/** A report as text for a terminal. */
export function formatReport(report: Report, options: FormatOptions = {}): string {
  return reportLines(report, options, estimateCells).join('\n')
}

/** @internal The same as lines, for a caller that has a better measure of text than a page. */
export function reportLines(
  report: Report,
  options: FormatOptions,
  measure: MeasureText,
): string[] {
  const rows = options.flat ? flatRows(report) : treeRows(report)
  const showsLength = report.scopes.some((scope) => hasOtherLength(scope, report.resolutionMs))
  const columns = columnsOf(report, options.flat ? 'self ' : '').filter(([title, cell]) =>
    title === LENGTH_TITLE ? showsLength : rows.some(cell),
  )
  const cells = rows.map((row) => columns.map(([, cell]) => cell(row) ?? ''))
  const table = textTable(
    [
      ['Scope', ...columns.map(([title]) => title)],
      ...rows.map(({ label }, index) => [printable(label), ...cells[index]]),
    ],
    measure,
  )
  const hasTinyTime = cells.some((row) => row.some((cell) => cell.startsWith('<')))
  const notes = [...footnotes(report, hasTinyTime), ...idleClockNote(report), ...report.notes].map(
    printable,
  )
  const summary = summaryLines(report).map(printable)
  return [...summary, '', ...table, ...(notes.length > 0 ? ['', ...notes] : [])]
}

/** Whether a pass's true length would print differently from the time that it adds. */
function hasOtherLength({ lengthMs, gpuMs }: ScopeReport, stepMs: number | null): boolean {
  if (!lengthMs || !gpuMs) return false
  return formatMs(lengthMs.median, stepMs) !== formatMs(gpuMs.median, stepMs)
}

function columnsOf(
  { tracks, unit, timer, resolutionMs, cpuResolutionMs }: Report,
  self: string,
): Column[] {
  const ms = (times: Times | undefined, figure: 'median' | 'p95' | 'max', stepMs: number | null) =>
    times && formatMs(times[figure], stepMs)
  const number = (value: number | null | undefined, format: (value: number) => string) =>
    typeof value === 'number' ? format(value) : null
  const clock = tracks === 'unknown' ? 'time' : timer === 'sync' ? 'wall' : 'GPU'
  const spread = (figure: 'p95' | 'max'): Column => [
    figure,
    (row) => (row.samples === 1 && !timer ? null : ms(row.gpuMs, figure, resolutionMs)),
  ]
  return [
    ['calls', (row) => number(row.calls, formatCount)],
    ['draws', (row) => number(row.draws, formatCount)],
    [
      self + printable(unit === 'none' ? 'weight' : shortened(unit ?? '', MAX_UNIT_CHARACTERS)),
      (row) => number(row.weight?.total, formatCount),
    ],
    [`${self}${clock} ms`, (row) => ms(row.gpuMs, 'median', resolutionMs)],
    spread('p95'),
    spread('max'),
    [LENGTH_TITLE, (row) => ms(row.lengthMs, 'median', resolutionMs)],
    ['share', (row) => number(row.share, formatPercent)],
    [`${self}CPU ms`, (row) => ms(row.cpuMs, 'median', cpuResolutionMs)],
    ['~latency', (row) => ms(row.latencyMs, 'median', cpuResolutionMs)],
  ]
}

function selfRow(label: string, scope: ScopeReport): Row {
  const { gpuSelfMs, cpuSelfMs, selfShare, weight, samples } = scope
  const selfWeight = weight && { total: weight.self, self: weight.self }
  return {
    label,
    samples,
    gpuMs: gpuSelfMs,
    cpuMs: cpuSelfMs,
    share: selfShare,
    weight: selfWeight,
  }
}

function isWholeProfile({ tracks, overlapMs }: Report, { path }: ScopeReport): boolean {
  // Where passes can overlap, the root is their sum and holds no time of its own.
  const canHoldIdleTime = tracks !== 'unknown' && overlapMs === undefined
  return path.length === 1 && path[0] === 'profile' && canHoldIdleTime
}

function nameOf({ path, outlierOnly, estimate }: ScopeReport): string {
  const name = shortened(path[path.length - 1]) || '""'
  return (
    name +
    (estimate && !isEstimate(name) ? ESTIMATE : '') +
    (outlierOnly ? ' (slow frames only)' : '')
  )
}

function treeRows(report: Report): Row[] {
  const rows: Row[] = []
  const parents: ScopeReport[] = []
  const closeParentsDownTo = (depth: number) => {
    while (parents.length > depth) {
      const parent = parents.pop()!
      const selfMs = (parent.gpuSelfMs ?? parent.cpuSelfMs)?.median ?? parent.weight?.self ?? 0
      const label = isWholeProfile(report, parent)
        ? '(outside scopes, may include idle)'
        : '(unaccounted for)'
      if (selfMs >= MIN_UNACCOUNTED_MS)
        rows.push(selfRow('  '.repeat(parent.path.length) + label, parent))
    }
  }
  report.scopes.forEach((scope, index) => {
    const depth = scope.path.length
    closeParentsDownTo(depth - 1)
    rows.push({ ...scope, label: '  '.repeat(depth - 1) + nameOf(scope) })
    const hasChild = report.scopes[index + 1]?.path.length > depth
    if (hasChild || (report.scopes.length === 1 && isWholeProfile(report, scope)))
      parents.push(scope)
  })
  closeParentsDownTo(0)
  return rows
}

function flatRows(report: Report): Row[] {
  const totalSelf = ({ gpuSelfMs, cpuSelfMs, weight, samples, outlierOnly }: ScopeReport) =>
    outlierOnly ? 0 : (weight?.self ?? (gpuSelfMs ?? cpuSelfMs)!.mean * samples)
  return [...report.scopes]
    .sort((a, b) => totalSelf(b) - totalSelf(a))
    .map((scope) => {
      const label = isWholeProfile(report, scope)
        ? 'profile (outside scopes, may include idle)'
        : [...scope.path.slice(0, -1).map((name) => shortened(name)), nameOf(scope)].join(' > ')
      return { ...selfRow(label, scope), calls: scope.calls, lengthMs: scope.lengthMs }
    })
}

function footnotes(report: Report, hasTinyTime: boolean): string[] {
  const { timer, tracks, latencyUncertaintyMs, frames, scopes } = report
  const hasLatency = scopes.some(({ latencyMs }) => latencyMs)
  return [
    scopes.some(({ samples }) => samples > 1) &&
      `Times are medians for each ${frames > 0 ? 'frame' : 'outermost scope'}; calls with the same path add up.`,
    timer === 'sync' &&
      "The GPU was drained at each scope boundary: times include the CPU's, and the app ran slower.",
    hasLatency &&
      'Latency, from issue to start on the GPU, is an estimate' +
        (latencyUncertaintyMs === null ? '.' : `, good to ±${latencyUncertaintyMs.toFixed(1)} ms.`),
    !hasLatency &&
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
