// Writes a report as text: its verdict, what to change, where the time goes, and how that was measured.

import { leadsWithFix } from '../../views/why-summary.js'
import type { Report } from '../../analysis/report-types.js'
import { findingsLines } from './findings-text.js'
import { memoryLines } from '../../views/memory-text.js'
import { entriesOf, type Entry } from '../../views/report-entries.js'
import { fold, type Folding } from '../../views/report-fold.js'
import { flatRows, treeRows } from '../../views/report-rows.js'
import { layOutTable, type Table } from './report-table.js'
import { estimateCells, printable } from '../../views/terminal-text.js'
import type { Terminal } from './text-table.js'
import { machineSentence } from '../../views/findings.js'
import { footnotes } from '../../views/footnotes.js'
import { fixesLines } from './fixes-text.js'
import { passesLines, scriptLines, slowestLines } from './slowest-text.js'
import { methodLines, summaryLines } from './summary-text.js'
import { whyLines } from './why-text.js'

/** @internal Of each list. */
export const MOST_SHOWN = { usual: 6, brief: 3 }

export interface FormatOptions {
  /** List the scopes by their own time, largest first, instead of as a tree. */
  flat?: boolean
  /** Fold no small scopes away, and leave out no column to make room for long names. */
  all?: boolean
}

/** A report as text for a terminal. */
export function formatReport(report: Report, options: FormatOptions = {}): string {
  return reportLines(report, options, {
    measure: estimateCells,
    allOption: 'the option { all: true }',
  }).join('\n')
}

/** @internal The same as lines, for a caller that knows its terminal, and may have listed its findings. */
export function reportLines(
  report: Report,
  options: FormatOptions,
  { measure, allOption, highlight }: Terminal,
  areFindingsListed: boolean = false,
): string[] {
  const { flat = false, all = false } = options
  const entries = entriesOf(report)
  const folding = fold(report, entries, flat, all)
  const rows = (flat ? flatRows : treeRows)(report, entries, folding)
  const table = layOutTable(report, rows, options, measure)
  const notes = footnotes(report, entries, table, omissionNotes(entries, folding, table, allOption))
  const most = all ? Infinity : MOST_SHOWN.usual
  return paragraphs([
    // Beside other contexts, its own verdict would leave out their work.
    summaryLines(areFindingsListed ? { ...report, pace: null } : report, highlight),
    ...(areFindingsListed
      ? [
          report.why?.plan ? fixesLines(report, 0, measure) : [],
          findingsLines({ ...report, findings: [] }, most, measure),
        ]
      : costliestFirst(
          report,
          fixesLines(report, most, measure),
          findingsLines(report, most, measure),
        )),
    scriptLines(report, most, measure),
    flat ? [] : passesLines(report, entries, measure),
    whyLines(report, measure),
    slowestLines(report, entries, flat, measure),
    table.lines,
    memoryLines(report, all),
    methodLines(report),
    [...notes, !areFindingsListed && machineSentence([report])].flatMap((note) =>
      note ? printable(note) : [],
    ),
  ])
}

/** @internal The verdict and what to change, or failing that, where the time goes. */
export function briefLines(report: Report, { measure, highlight }: Terminal): string[] {
  const entries = entriesOf(report)
  const { brief } = MOST_SHOWN
  const [mostFixes, mostFindings] = leadsWithFix(report) ? [brief, 1] : [1, brief]
  const fixes = fixesLines(report, mostFixes, measure)
  const findings = findingsLines(report, fixes.length > 0 ? mostFindings : brief, measure)
  const mostSlowest = fixes.length + findings.length > 0 ? 1 : brief
  const script = report.pace?.limit === 'cpu' ? scriptLines(report, brief, measure) : []
  return paragraphs([
    summaryLines(report, highlight),
    ...costliestFirst(report, fixes, findings),
    script.length > 0 || report.why?.plan
      ? script
      : slowestLines(report, entries, false, measure, mostSlowest),
    [...(report.search?.notes ?? []), machineSentence([report])].flatMap((note) =>
      note ? printable(note) : [],
    ),
  ])
}

function costliestFirst(report: Report, fixes: string[], findings: string[]): string[][] {
  return leadsWithFix(report) ? [fixes, findings] : [findings, fixes]
}

/** @internal */
export function paragraphs(parts: string[][]): string[] {
  return parts
    .filter((part) => part.length > 0)
    .flatMap((part, index) => (index > 0 ? ['', ...part] : part))
}

function omissionNotes(
  entries: Entry[],
  { shown, bar }: Folding,
  { leftOut }: Table,
  allOption: string,
): string[] {
  const omitted = [
    ...(shown.size < entries.length ? [`scopes under ${bar * 100}%`] : []),
    ...leftOut,
  ]
  return omitted.length > 0 ? [`Left out: ${omitted.join(', ')}; ${allOption} shows them.`] : []
}
