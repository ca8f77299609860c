// Writes all that is known of some scopes as text, for `report --scope`.

import type { Report } from '../../analysis/report-types.js'
import type { MatchReport, ScopeDetails } from '../../analysis/scope-details.js'
import type { Shader } from '../../model/scope-info.js'
import type { WrittenLines } from '../../model/shader-split.js'
import { numberingWords, shownLine } from '../../views/shader-listing.js'
import { formatWhole } from '../../views/numbers.js'
import { entriesOf } from '../../views/report-entries.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { LINE_CELLS, textTable, wrapped, type MeasureText, type Terminal } from './text-table.js'
import { scopeFacts, type ScopeFact, timeRows } from '../../views/scope-facts.js'
import { methodLines, summaryLines } from './summary-text.js'

const LABEL_CELLS = 11
/** For one recording. An engine's shader is some thousands of lines, and the slowest comes first. */
const MAX_SOURCE_LINES = 10_000
/** `whole` is the report that the matches were found in. */
export function scopeLines(
  report: MatchReport,
  whole: Report,
  { measure, highlight }: Terminal,
): string[] {
  const entries = new Map(entriesOf(whole).map((entry) => [entry.scope.path, entry]))
  const sources = new SourcePrinter()
  const more = report.matches - report.scopes.length
  return [
    [...summaryLines(report, highlight), ...methodLines(report)],
    ...report.scopes.flatMap((scope) => [
      [
        printable(pathOf(scope.path)),
        ...factLines(scopeFacts(report, scope, entries.get(scope.path)!), measure),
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

function factLines(facts: ScopeFact[], measure: MeasureText): string[] {
  return facts.flatMap(({ label, lines, isList }) =>
    (isList ? wrapped(lines, ';', LINE_CELLS - LABEL_CELLS - 2, measure) : lines).map(
      (line, index) => `  ${(index ? '' : label).padEnd(LABEL_CELLS)} ${printable(line)}`,
    ),
  )
}

function timeLines(report: Report, scope: ScopeDetails, measure: MeasureText): string[] {
  const rows = timeRows(report, scope).map(([label, ...cells]) => [`  ${label}`, ...cells])
  return rows.length > 0 ? textTable(rows, measure) : []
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
      ...shader.stages.flatMap(({ stage, source, written }) => [
        printable(`  Shader source (${stage}${numberingWords(written)})`),
        ...this.#numbered(source, written),
      ]),
    ]
  }

  #numbered(source: string, written: WrittenLines[] | undefined): string[] {
    const lines = source.trimEnd().split(/\r?\n/)
    const kept = lines.slice(0, this.#roomLines)
    this.#roomLines -= kept.length
    const printed = kept.map((line, index) =>
      `${String(shownLine(written, index + 1) ?? '').padStart(6)}  ${printable(line.replaceAll('\t', '  '))}`.trimEnd(),
    )
    const cut = lines.length - kept.length
    return cut > 0
      ? [...printed, `        … ${formatWhole(cut)} more lines; --json has them`]
      : printed
  }
}
