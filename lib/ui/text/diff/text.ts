// Writes a comparison as plain text.

import { hasFailed } from '../../../analysis/diff/checks.js'
import type { Change, DiffReport } from '../../../analysis/diff/types.js'
import { printable } from '../../../views/terminal-text.js'
import { textTable, type MeasureText } from '../text-table.js'
import { amountBudgetLines, amountSections } from '../../../views/diff/amount-words.js'
import { foldedWords, foldScopes } from '../../../views/diff/fold.js'
import { pictureLine, seenLines } from '../../../views/diff/live.js'
import { noteLines } from '../../../views/diff/notes.js'
import { headlineOf, resultLines } from '../../../views/diff/result.js'
import {
  budgetLines,
  cellsOf,
  COLUMNS,
  labelOf,
  placeLines,
  wholeRows,
} from '../../../views/diff/words.js'

/** The slowest of them, whose intervals say how much the comparison could have seen. */
const UNCHANGED_SHOWN = 5

type Colour = 'red' | 'green' | 'yellow'
const COLOURS: Partial<Record<Change['verdict'], Colour>> = {
  slower: 'red',
  faster: 'green',
  inconclusive: 'yellow',
}

/** A comparison for a terminal. It opens with what changed, and closes with whether that passes. */
export function formatDiffText(
  report: DiffReport,
  paint: (text: string, colour: Colour) => string,
  measure: MeasureText,
  listsAll: boolean = false,
): string {
  const { shown, folded } = listsAll
    ? { shown: report.scopes, folded: [] }
    : foldScopes(report, UNCHANGED_SHOWN)
  const rows = [
    ...shown.map((row) => ({ row, label: labelOf(row.path, row.context, printable) })),
    ...wholeRows(report, printable),
  ]
  const [header, ...lines] = textTable(
    [COLUMNS, ...rows.map(({ row, label }) => [label, ...cellsOf(row, report.floorMs)])],
    measure,
  )
  const tint = (text: string, verdict: Change['verdict']) =>
    COLOURS[verdict] ? paint(text, COLOURS[verdict]) : text
  const places = placeLines(report, printable)
  const tinted = lines.map((line, index) => tint(line, rows[index].row.verdict))
  const fold = folded.length > 0 ? [`(${foldedWords(folded)}; --all lists every scope)`] : []
  const { live } = report
  const tintPicture = (text: string) =>
    live?.picture.verdict === 'changed' ? paint(text, 'yellow') : text
  return [
    ...resultLines(report, printable),
    '',
    header,
    ...tinted.toSpliced(shown.length, 0, ...fold),
    '',
    ...(places.length > 0 ? [...places, ''] : []),
    ...amountSections(report, printable).flatMap(({ title, items }) => [
      `${title}:`,
      ...items.map((item) => `  ${item}`),
      '',
    ]),
    ...(live ? seenLines(live) : []),
    ...noteLines(report, printable),
    ...budgetLines(report, printable),
    ...amountBudgetLines(report, printable),
    '',
    ...(live ? [tintPicture(pictureLine(live))] : []),
    tint(
      `${headlineOf(report)}.`,
      hasFailed(report) ? 'slower' : report.checks.includes('gpu') ? report.verdict : 'same',
    ),
  ].join('\n')
}
