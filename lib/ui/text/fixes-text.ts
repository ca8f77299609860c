// The part that a report opens with: what to change.

import type { Report } from '../../analysis/report-types.js'
import { type FixWords, fixGroups } from '../../views/fixes.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { LINE_CELLS, type MeasureText, wrapped } from './text-table.js'

const [AMOUNT_CELLS, PICTURE_CELLS] = [8, 13]
const MAX_MESSAGE_CHARACTERS = 400

/** Each group shows at most so many. */
export function fixesLines(report: Report, most: number, measure: MeasureText): string[] {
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
  return fixGroups(report).flatMap(({ title, fixes, remarks }, index) => [
    ...(index > 0 ? [''] : []),
    ...fill(`${title}:`),
    ...fixes.slice(0, most).flatMap(linesOf),
    ...(fixes.length > most
      ? [`${' '.repeat(AMOUNT_CELLS)}  and ${fixes.length - most} more`]
      : []),
    ...remarks.flatMap((text) => fill(text)),
  ])
}
