// Writes a comparison as plain text.

import { hasFailed } from '../../analysis/diff/checks.js'
import type { Change, DiffReport } from '../../analysis/diff/types.js'
import { printable } from '../terminal-text.js'
import { textTable, type MeasureText } from '../text-table.js'
import { amountBudgetLines, amountSections } from './amount-words.js'
import {
  budgetLines,
  cellsOf,
  COLUMNS,
  headlineOf,
  labelOf,
  noteLines,
  placeLines,
  totalLabelOf,
} from './words.js'

type Colour = 'red' | 'green' | 'yellow'
const COLOURS: Partial<Record<Change['verdict'], Colour>> = {
  slower: 'red',
  faster: 'green',
  inconclusive: 'yellow',
}

/** A comparison for a terminal. The conclusion comes last, where a long table leaves it in view. */
export function formatDiffText(
  report: DiffReport,
  paint: (text: string, colour: Colour) => string,
  measure: MeasureText,
): string {
  const rows = [
    ...report.scopes.map((row) => ({ row, label: labelOf(row.path, row.context, printable) })),
    ...report.totals.map((row) => ({ row, label: totalLabelOf(row, printable) })),
  ]
  const [header, ...lines] = textTable(
    [COLUMNS, ...rows.map(({ row, label }) => [label, ...cellsOf(row, report.floorMs)])],
    measure,
  )
  const tint = (text: string, verdict: Change['verdict']) =>
    COLOURS[verdict] ? paint(text, COLOURS[verdict]) : text
  const places = placeLines(report, printable)
  return [
    header,
    ...lines.map((line, index) => tint(line, rows[index].row.verdict)),
    '',
    ...(places.length > 0 ? [...places, ''] : []),
    ...amountSections(report, printable).flatMap(([title, ...items]) => [
      title,
      ...items.map((item) => `  ${item}`),
      '',
    ]),
    ...noteLines(report, printable),
    ...budgetLines(report, printable),
    ...amountBudgetLines(report, printable),
    '',
    tint(
      `${headlineOf(report)}.`,
      hasFailed(report) ? 'slower' : report.checks.includes('gpu') ? report.verdict : 'same',
    ),
  ].join('\n')
}
