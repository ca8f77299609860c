// The list of the slowest scopes, which a report opens with.

import type { Report } from '../../analysis/report-types.js'
import { formatPercent, formatPresence } from '../../views/numbers.js'
import type { Entry } from '../../views/report-entries.js'
import { slowestScopes, pathWords, slowestTitle } from '../../views/slowest-scopes.js'
import { printable } from '../../views/terminal-text.js'
import { type MeasureText, LINE_CELLS, wrapped } from './text-table.js'

/** A table this short shows its slowest row at a glance. */
const MAX_OBVIOUS_SCOPES = 8

/** Empty if they would only repeat the top of the table. */
export function slowestLines(
  report: Report,
  entries: Entry[],
  isFlat: boolean,
  measure: MeasureText,
): string[] {
  const slowest = slowestScopes(report, entries)
  const isObvious = isFlat || entries.length <= MAX_OBVIOUS_SCOPES
  const hasDetails = slowest.some(({ places, materials }) => places.length + materials.length > 0)
  if (slowest.length === 0 || (isObvious && !hasDetails)) return []

  const amountCells = Math.max(...slowest.map(({ amount }) => amount.length))
  const lines = slowest.flatMap(({ entry, amount, share, places, materials }) => {
    const lead = `  ${amount.padStart(amountCells)}${formatPercent(share).padStart(8)}  `
    const room = LINE_CELLS - lead.length
    const rarity = entry.presence < 1 ? [`in ${formatPresence(entry.presence)} of frames`] : []
    const names = pathWords(entry).map(printable)
    const details = [...places, ...rarity].map(printable)
    return [
      ...wrapped(names, ' >', room, measure),
      ...wrapped(details, ';', room - 2, measure).map((line) => `  ${line}`),
      ...wrapped(materials.map(printable), ',', room - 2, measure).map((line) => `  ${line}`),
    ].map((text, line) => (line === 0 ? lead : ' '.repeat(lead.length)) + text)
  })
  return [slowestTitle(report), ...lines]
}
