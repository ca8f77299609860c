// All that is known of one scope, for `report --scope` and for a row of the HTML that is opened.

import type { Report } from '../analysis/report-types.js'
import type { Times } from '../analysis/report-types.js'
import type { ScopeDetails } from '../analysis/scope-details.js'
import { formatEstimate } from '../analysis/why/words.js'
import type { CodeLine, StackFrame } from '../model/stack.js'
import { unitOf, clockOf } from './clocks.js'
import { countWords } from './memory-text.js'
import { formatPercent, formatCount, formatPresence, formatAverage, formatMs } from './numbers.js'
import { trafficWords } from './passes.js'
import type { Entry } from './report-entries.js'
import { formatTarget } from './scope-info-text.js'
import { printable, shortened } from './terminal-text.js'

const STATISTICS = ['median', 'p95', 'p99', 'max'] as const

export interface ScopeFact {
  label: string
  lines: string[]
  /** Its lines are short items, which may share a line. */
  isList?: boolean
}

/** The shares are those of its row in the table. */
export function scopeFacts(
  report: Report,
  scope: ScopeDetails,
  { whole, own, isInFrame }: Entry,
): ScopeFact[] {
  const { weight, target, stack, madeAt, loadedFrom, shaders } = scope
  const materials = (scope.materials ?? []).map((name, index) => {
    const line = scope.materialsAt?.[index]
    return printable(shortened(name) + (line ? ` at ${wholeLine(line)}` : ''))
  })
  const facts: [
    label: string,
    text: string | string[] | null | undefined | false,
    isList?: true,
  ][] = [
    ['Seen', presenceWords(report, scope)],
    ['Counts', scope.counts && countWords(scope.counts)],
    [
      'Share',
      whole.share !== null &&
        `${formatPercent(whole.share)} of ${isInFrame ? 'the average frame' : 'all the time'}, and ${formatPercent(own.share!)} without children`,
    ],
    [
      'Total',
      weight &&
        `${formatCount(weight.total)} ${unitOf(report)}, and ${formatCount(weight.self)} without children`,
    ],
    ['Note', scope.estimate && 'Its GPU time is an estimate'],
    [
      'Why',
      scope.why && [
        `leaving it out saves ${formatEstimate({ ms: scope.why.savedMs, interval: scope.why.interval })}`,
        scope.why.message,
      ],
    ],
    ['Traffic', trafficWords([scope.traffic])],
    ['Target', target && formatTarget(target)],
    ['Materials', materials, true],
    ['Loaded from', loadedFrom && printable(shortened(loadedFrom))],
    [loadedFrom ? 'Loaded at' : 'Made at', madeAt?.map(frameWords)],
    ['Shader', shaders?.flatMap(({ writtenAt }) => (writtenAt ? wholeLine(writtenAt) : []))],
    ['First call', stack?.map(frameWords) ?? 'unknown: this recording has no stack for it'],
  ]
  return facts
    .map(([label, text, isList]) => ({ label, lines: [text || []].flat(), isList }))
    .filter(({ lines }) => lines.length > 0)
}

function presenceWords({ frames }: Report, scope: ScopeDetails): string | null {
  const { path, samples, presence, calls, draws, outlierOnly } = scope
  if (calls === null) return null
  const when = outlierOnly
    ? `only in frames kept for being slow (${samples})`
    : frames > 0 && path[0] === 'frame'
      ? `in ${samples} of ${frames} frames (${formatPresence(presence)})`
      : `in ${samples} outermost scope${samples === 1 ? '' : 's'}`
  const counted = (count: number, noun: string) =>
    `${formatCount(count)} ${noun}${formatCount(count) === '1' ? '' : 's'}`
  const work = counted(calls, 'call') + (draws === null ? '' : ` and ${counted(draws, 'draw')}`)
  return `${when}, with ${work} in each`
}

/** The first has the titles. Empty if it has no times. */
export function timeRows(report: Report, scope: ScopeDetails): string[][] {
  const { resolutionMs, cpuResolutionMs } = report
  const { average, presence } = scope
  const hasChildren = (['gpu', 'cpu'] as const).some(
    (clock) => scope[`${clock}Ms`]?.mean !== scope[`${clock}SelfMs`]?.mean,
  )
  const row = (
    label: string,
    times: Times | undefined,
    stepMs: number | null,
    ms?: number | null,
  ) =>
    times && [
      label,
      typeof ms === 'number' && presence > 0 ? formatAverage(ms, stepMs, presence) : '',
      ...STATISTICS.map((figure) => formatMs(times[figure], stepMs)),
    ]
  const clock = clockOf(report)
  const rows = [
    row(clock, scope.gpuMs, resolutionMs, average.gpuMs),
    hasChildren && row(`own ${clock}`, scope.gpuSelfMs, resolutionMs, average.gpuSelfMs),
    row('length', scope.lengthMs, resolutionMs),
    row('CPU', scope.cpuMs, cpuResolutionMs, average.cpuMs),
    hasChildren && row('own CPU', scope.cpuSelfMs, cpuResolutionMs, average.cpuSelfMs),
    row('~latency', scope.latencyMs, cpuResolutionMs),
  ].filter((cells) => Array.isArray(cells))
  return rows.length > 0 ? [['ms', 'average', ...STATISTICS], ...rows] : []
}

function frameWords(frame: StackFrame): string {
  return wholeLine(frame) + (frame.function ? ` in ${frame.function}` : '')
}

export function wholeLine({ file, line, column }: CodeLine): string {
  return `${file}:${line}:${column}`
}
