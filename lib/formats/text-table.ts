import { cellWidth } from './terminal-text.js'

/** A wider name gets a line to itself, so that it doesn't push every number off the screen. */
const MAX_NAME_CELLS = 48

/** Lines up rows whose first cell is a printable name, on the left, and whose others go right. */
export function textTable(rows: string[][]): string[] {
  const widths = rows[0].map(() => 0)
  for (const row of rows) {
    row.forEach((cell, column) => {
      const width = cellWidth(cell)
      if (column > 0 || width <= MAX_NAME_CELLS) widths[column] = Math.max(widths[column], width)
    })
  }
  return rows.map(([name, ...cells]) => {
    const room = widths[0] - cellWidth(name)
    const lead = room >= 0 ? name + ' '.repeat(room) : `${name}\n${' '.repeat(widths[0])}`
    return (
      lead + cells.map((cell, index) => cell.padStart(widths[index + 1] + 2)).join('')
    ).trimEnd()
  })
}
