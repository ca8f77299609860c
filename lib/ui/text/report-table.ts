// Lays out a report's rows in columns, within the width of a terminal where their names allow.

import type { Report, Times } from '../../analysis/report-types.js'
import { formatBytes } from '../../model/bytes.js'
import { unitOf, clockOf } from '../../views/clocks.js'
import type { TableFacts } from '../../views/footnotes.js'
import {
  formatAverage,
  formatCount,
  formatMs,
  formatPercent,
  formatPresence,
  formatWhole,
  isTinyTime,
} from '../../views/numbers.js'
import type { Row } from '../../views/report-rows.js'
import { printable } from '../../views/terminal-text.js'
import { cellsOf, LINE_CELLS, textTable, type MeasureText } from './text-table.js'

const LATENCY_TITLE = '~latency'
const PRESENCE_TITLE = 'in frames'
/** These give way to long names, in this order. */
const SPARE_TITLES = ['p95', LATENCY_TITLE]
const MIN_NAME_CELLS = 30
/** A count gets a column if some row has this much, from where it may be what is slow. */
const NOTABLE_COUNTS = { primitives: 100_000, uploadBytes: 2 ** 20 }

type Cell = string | null | undefined
type Column = [title: string, cell: (row: Row) => Cell]

export interface Table extends TableFacts {
  lines: string[]
  /** The titles of the columns that there was no room for. */
  leftOut: string[]
}

export function layOutTable(
  report: Report,
  rows: Row[],
  { flat, all }: { flat?: boolean; all?: boolean },
  measure: MeasureText,
): Table {
  const labels = ['Scope', ...rows.map(({ label }) => printable(label))]
  const everyColumn = columnsOf(report, rows, flat ? 'self ' : '', all)
    .map(([title, cell]) => [title, ...rows.map((row) => cell(row) ?? '')])
    .filter((column) => column.some((cell, index) => index > 0 && cell))
  const roomBeside = (columns: string[][]) =>
    columns.reduce((room, column) => room - 2 - widest(column, measure), LINE_CELLS)
  const without = (titles: string[]) => everyColumn.filter(([title]) => !titles.includes(title))

  // A name that can't fit anyway gets a line to itself, and costs no column.
  const neededCells = widest(labels, measure, roomBeside(without(SPARE_TITLES)))
  const leftOut: string[] = []
  for (const spare of all ? [] : SPARE_TITLES) {
    const isThere = everyColumn.some(([title]) => title === spare)
    if (isThere && roomBeside(without(leftOut)) < neededCells) leftOut.push(spare)
  }
  const columns = without(leftOut)
  return {
    lines: textTable(
      labels.map((label, row) => [label, ...columns.map((column) => column[row])]),
      measure,
      all ? undefined : Math.max(Math.min(roomBeside(columns), 56), MIN_NAME_CELLS),
    ),
    hasPresence: columns.some(([title]) => title === PRESENCE_TITLE),
    hasLatency: columns.some(([title]) => title === LATENCY_TITLE),
    leftOut,
    hasTinyTime: columns.some((column) => column.some(isTinyTime)),
  }
}

function widest(texts: string[], measure: MeasureText, atMostCells: number = Infinity): number {
  return texts.reduce((most, text) => {
    const cells = cellsOf(text, measure)
    return cells <= atMostCells ? Math.max(most, cells) : most
  }, 0)
}

function columnsOf(report: Report, rows: Row[], self: string, all: boolean | undefined): Column[] {
  const { timer, resolutionMs, cpuResolutionMs } = report
  const ms = (times: Times | undefined, figure: 'median' | 'p95' | 'max', stepMs: number | null) =>
    times && formatMs(times[figure], stepMs)
  const number = (value: number | null | undefined, format: (value: number) => string) =>
    typeof value === 'number' ? format(value) : null
  const average = ({ entry }: Row, value: number | null, stepMs: number | null) =>
    number(value, (each) =>
      entry?.isInSlowFramesOnly ? '-' : formatAverage(each, stepMs, entry?.presence),
    )
  const spread = (row: Row, figure: 'median' | 'p95' | 'max') =>
    row.entry?.scope.samples === 1 && !timer ? null : ms(row.gpuTimes, figure, resolutionMs)
  const length = (row: Row) => ms(row.lengthMs, 'median', resolutionMs)
  const hasOtherLength = rows.some(
    (row) => row.lengthMs && length(row) !== ms(row.entry!.scope.gpuMs, 'median', resolutionMs),
  )
  const hasRepeatsWithoutFrames = report.frames === 0 && report.scopes.some((s) => s.samples > 1)
  const notable = (count: keyof typeof NOTABLE_COUNTS, format: (value: number) => string) => {
    const isShown = all || rows.some((row) => row[count]! >= NOTABLE_COUNTS[count])
    return (row: Row) => (isShown && row[count]! >= 0.5 ? format(Math.round(row[count]!)) : null)
  }
  return [
    ['calls', (row) => number(row.calls, formatCount)],
    ['draws', (row) => number(row.draws, formatCount)],
    ['primitives', notable('primitives', formatWhole)],
    ['uploaded', notable('uploadBytes', formatBytes)],
    [self + unitOf(report), (row) => number(row.weight, formatCount)],
    [`${self}${clockOf(report)} ms`, (row) => average(row, row.gpuMs, resolutionMs)],
    ['median', (row) => (hasRepeatsWithoutFrames ? spread(row, 'median') : null)],
    ['p95', (row) => spread(row, 'p95')],
    ['max', (row) => (row.leastMaxMs ? `≥${formatMs(row.leastMaxMs)}` : spread(row, 'max'))],
    ['length ms', (row) => (hasOtherLength ? length(row) : null)],
    ['share', (row) => number(row.share, formatPercent)],
    [`${self}CPU ms`, (row) => average(row, row.cpuMs, cpuResolutionMs)],
    [LATENCY_TITLE, (row) => ms(row.latencyMs, 'median', cpuResolutionMs)],
    [
      PRESENCE_TITLE,
      ({ entry }) =>
        entry && entry.presence > 0 && entry.presence < 1 ? formatPresence(entry.presence) : null,
    ],
  ]
}
