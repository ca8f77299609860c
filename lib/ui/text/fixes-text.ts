// The part that a report opens with: what to change.

import type { Report } from '../../analysis/report-types.js'
import { type FixWords, fixGroups } from '../../views/fixes.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { LINE_CELLS, type MeasureText, wrapped } from './text-table.js'

const [AMOUNT_CELLS, PICTURE_CELLS] = [8, 13]
const MAX_MESSAGE_CHARACTERS = 400

/** A plan is shown whole, and `mostOthers` of the rest. */
export function fixesLines(report: Report, mostOthers: number, measure: MeasureText): string[] {
  const fill = (text: string, cells: number = LINE_CELLS) =>
    wrapped(printable(text).split(' '), '', cells, measure)
  const linesOf = ({ amount, picture, message, advice, places }: FixWords) => {
    const lead = `${amount.padStart(AMOUNT_CELLS)}  ${picture.padEnd(PICTURE_CELLS)}  `
    return [
      shortened(message, MAX_MESSAGE_CHARACTERS),
      ...(places.length > 0 ? [`at ${places.join(', called from ')}`] : []),
      advice,
    ]
      .flatMap((text) => fill(text, LINE_CELLS - lead.length))
      .map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + line)
  }
  return fixGroups(report).flatMap(({ title, fixes, remarks }, index) => {
    const shown = index === 0 && report.why?.plan ? fixes : fixes.slice(0, mostOthers)
    const more = fixes.length - shown.length
    return [
      ...(index > 0 ? [''] : []),
      ...fill(`${title}:`),
      ...shown.flatMap(linesOf),
      ...(more > 0 ? [`${' '.repeat(AMOUNT_CELLS)}  and ${more} more`] : []),
      ...remarks.flatMap((text) => fill(text)),
    ]
  })
}
