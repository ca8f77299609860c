// Lines up a table of plain text, for reports and comparisons alike.

/** The terminal cells that printable text takes. */
export type MeasureText = (text: string) => number

/** Where a report is printed. */
export interface Terminal {
  measure: MeasureText
  /** How its user asks for every row. */
  allOption: string
  highlight?(warning: string): string
}

/** What a report's lines are fitted to. */
export const LINE_CELLS = 100
/** A wider name gets a line to itself, so that it doesn't push every number off the screen. */
const MAX_NAME_CELLS = 48
/** No real text this long fits in those cells, and measuring it would be slow. */
const MAX_MEASURED_CHARACTERS = 400

export function cellsOf(text: string, measure: MeasureText): number {
  return text.length > MAX_MEASURED_CHARACTERS || /^[ -~]*$/.test(text)
    ? text.length
    : measure(text)
}

/** Printable phrases on as few lines as fit. None is split, and `mark` follows all but the last. */
export function wrapped(
  phrases: string[],
  mark: string,
  roomCells: number,
  measure: MeasureText,
): string[] {
  const lines: string[] = []
  phrases.forEach((phrase, index) => {
    const text = index < phrases.length - 1 ? phrase + mark : phrase
    const joined = `${lines.at(-1)} ${text}`
    if (index > 0 && cellsOf(joined, measure) <= roomCells) lines[lines.length - 1] = joined
    else lines.push(text)
  })
  return lines
}

/** Lines up rows whose first cell is a printable name, on the left, and whose others go right. */
export function textTable(
  rows: string[][],
  measure: MeasureText,
  maxNameCells: number = MAX_NAME_CELLS,
): string[] {
  const widthOf = (text: string) => cellsOf(text, measure)
  const nameWidths = rows.map(([name]) => widthOf(name))
  const widths = rows[0].map(() => 0)
  rows.forEach((row, index) => {
    if (nameWidths[index] <= maxNameCells) widths[0] = Math.max(widths[0], nameWidths[index])
    for (let column = 1; column < row.length; column++) {
      widths[column] = Math.max(widths[column], widthOf(row[column]))
    }
  })
  return rows.map(([name, ...cells], index) => {
    const room = widths[0] - nameWidths[index]
    const lead = room >= 0 ? name + ' '.repeat(room) : `${name}\n${' '.repeat(widths[0])}`
    const figures = cells.map((cell, column) => cell.padStart(widths[column + 1] + 2))
    return (lead + figures.join('')).trimEnd()
  })
}
