// The part of a report that gives the results of `why`.

import { formatAmount } from '../../analysis/why/words.js'
import type { Report } from '../../analysis/report-types.js'
import type { Estimate } from '../../model/why.js'
import type { ShaderRow } from '../../views/shader-split.js'
import { printable } from '../../views/terminal-text.js'
import { type SavingView, summarizeWhy } from '../../views/why-summary.js'
import { type MeasureText, LINE_CELLS, wrapped } from './text-table.js'

const AMOUNT_CELLS = 8
const SHARE_CELLS = 5

/** Empty for a recording that has none. */
export function whyLines(report: Report, measure: MeasureText): string[] {
  if (!report.why) return []
  const fill = (text: string, cells: number = LINE_CELLS) =>
    wrapped(printable(text).split(' '), '', cells, measure)
  const detailLines = (text: SavingView['details'][number]) =>
    text ? fill(text, LINE_CELLS - AMOUNT_CELLS - 2) : []
  const rowLines = ({ share, own, words }: ShaderRow) =>
    fill(words, LINE_CELLS - AMOUNT_CELLS - 2 * SHARE_CELLS - 4).map((line, index) => {
      const cells = index === 0 ? [share, own] : ['', '']
      return `${cells.map((cell) => cell.padStart(SHARE_CELLS)).join('')}  ${line}`
    })
  const itemLines = ({ saved, change, details, shader, advice }: SavingView) =>
    [
      ...[
        `${change} ${rangeOf(saved)}`,
        ...details,
        shader?.rows.length ? shader.title : null,
      ].flatMap(detailLines),
      ...(shader?.rows.flatMap(rowLines) ?? []),
      ...detailLines(advice),
    ].map((line, index) => {
      const amount = index === 0 ? `${formatAmount(saved.ms)} ms` : ''
      return `${amount.padStart(AMOUNT_CELLS)}  ${line}`
    })
  const { lead, heading, items, remarks } = summarizeWhy(report, report.why)
  const unseen = items.filter(isUnseen).map(({ change, saved }) => `${change} ${rangeOf(saved)}`)
  return [
    ...(items.length > 0 ? [...lead.flatMap((text) => fill(text)), heading] : []),
    ...items.filter((item) => !isUnseen(item)).flatMap(itemLines),
    ...(unseen.length > 0 ? fill(`No saving shows above the noise: ${unseen.join('; ')}.`) : []),
    ...remarks.flatMap((text) => fill(text)),
  ]
}

function isUnseen({ saved: { interval }, isInformative }: SavingView): boolean {
  return interval[0] <= 0 && interval[1] >= 0 && !isInformative
}

function rangeOf({ interval }: Estimate): string {
  return `(${interval.map(formatAmount).join(' to ')})`
}
