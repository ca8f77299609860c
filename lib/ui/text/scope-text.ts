// Writes all that is known of some scopes as text, for `report --scope`.

import { formatEstimate } from '../../analysis/why/words.js'
import type { Report, Times } from '../../analysis/report-types.js'
import type { MatchReport, ScopeDetails } from '../../analysis/scope-details.js'
import type { Shader } from '../../model/scope-info.js'
import type { CodeLine } from '../../model/stack.js'
import { countWords } from '../../views/memory-text.js'
import {
  formatCount,
  formatMs,
  formatPercent,
  formatPresence,
  formatWhole,
} from '../../views/numbers.js'
import { entriesOf, type Entry } from '../../views/report-entries.js'
import { summaryLines } from '../../views/report-summary.js'
import { clockOf, formatAverage, unitOf } from './report-table.js'
import { formatTarget } from '../../views/scope-info-text.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { LINE_CELLS, textTable, wrapped, type MeasureText } from './text-table.js'

const LABEL_CELLS = 11
/** For one recording. An engine's shader is some thousands of lines, and the slowest comes first. */
const MAX_SOURCE_LINES = 10_000
const STATISTICS = ['median', 'p95', 'p99', 'max'] as const

/** `whole` is the report that the matches were found in. */
export function scopeLines(report: MatchReport, whole: Report, measure: MeasureText): string[] {
  const entries = new Map(entriesOf(whole).map((entry) => [entry.scope.path, entry]))
  const sources = new SourcePrinter()
  const more = report.matches - report.scopes.length
  return [
    summaryLines(report).map(printable),
    ...report.scopes.flatMap((scope) => [
      [
        printable(pathOf(scope.path)),
        ...factLines(scopeFacts(report, scope, entries.get(scope.path)!, measure)),
      ],
      timeLines(report, scope, measure),
      ...(scope.shaders ?? []).map((shader) => sources.linesOf(shader, scope)),
    ]),
    more > 0 ? [`${formatWhole(more)} cheaper scopes match too. Give more of the path.`] : [],
    report.notes.map(printable),
  ]
    .filter((part) => part.length > 0)
    .flatMap((part, index) => (index > 0 ? ['', ...part] : part))
}

function pathOf(path: string[]): string {
  return path.map((name) => shortened(name) || '""').join(' > ')
}

function wholeLine({ file, line, column }: CodeLine): string {
  return `${file}:${line}:${column}`
}

function factLines(facts: [label: string, lines: string[]][]): string[] {
  return facts.flatMap(([label, lines]) =>
    lines.map((line, index) => `  ${(index ? '' : label).padEnd(LABEL_CELLS)} ${printable(line)}`),
  )
}

/** The shares are those of its row in the table. */
export function scopeFacts(
  report: Report,
  scope: ScopeDetails,
  { whole, own, isInFrame }: Entry,
  measure: MeasureText,
): [label: string, lines: string[]][] {
  const { weight, target, stack, shaders } = scope
  const materials = (scope.materials ?? []).map((name) => printable(shortened(name)))
  const facts: [label: string, text: string | string[] | null | undefined | false][] = [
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
    ['Target', target && formatTarget(target)],
    ['Materials', wrapped(materials, ';', LINE_CELLS - LABEL_CELLS - 2, measure)],
    ['Shader', shaders?.flatMap(({ writtenAt }) => (writtenAt ? wholeLine(writtenAt) : []))],
    [
      'First call',
      stack?.map((frame) => wholeLine(frame) + (frame.function ? ` in ${frame.function}` : '')) ??
        'unknown: this recording has no stack for it',
    ],
  ]
  return facts
    .map(([label, text]): [string, string[]] => [label, [text || []].flat()])
    .filter(([, lines]) => lines.length > 0)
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

function timeLines(report: Report, scope: ScopeDetails, measure: MeasureText): string[] {
  const rows = timeRows(report, scope).map(([label, ...cells]) => [`  ${label}`, ...cells])
  return rows.length > 0 ? textTable(rows, measure) : []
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

/** Prints each shader once, and only so many lines in all. */
class SourcePrinter {
  readonly #printedUnder = new Map<Shader, string>()
  #roomLines = MAX_SOURCE_LINES

  linesOf(shader: Shader, { path }: ScopeDetails): string[] {
    if (shader.stages.length === 0) return ["  The file doesn't have this shader's source."]
    const earlier = this.#printedUnder.get(shader)
    if (earlier !== undefined) return [`  Its shader is above, under ${earlier}.`]
    this.#printedUnder.set(shader, printable(shortened(pathOf(path), 200)))
    return [
      ...(shader.isCut ? ['  The file has only a part of this shader.'] : []),
      ...shader.stages.flatMap(({ stage, source }) => [
        printable(`  Shader source (${stage})`),
        ...this.#numbered(source),
      ]),
    ]
  }

  #numbered(source: string): string[] {
    const lines = source.trimEnd().split(/\r?\n/)
    const kept = lines.slice(0, this.#roomLines)
    this.#roomLines -= kept.length
    const printed = kept.map((line, index) =>
      `${String(index + 1).padStart(6)}  ${printable(line.replaceAll('\t', '  '))}`.trimEnd(),
    )
    const cut = lines.length - kept.length
    return cut > 0
      ? [...printed, `        … ${formatWhole(cut)} more lines; --json has them`]
      : printed
  }
}
