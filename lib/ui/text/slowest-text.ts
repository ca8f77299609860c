// The lists of the slowest passes, scopes and script.

import type { Report } from '../../analysis/report-types.js'
import { formatPercent, formatPresence } from '../../views/numbers.js'
import { slowestPasses } from '../../views/passes.js'
import type { Entry } from '../../views/report-entries.js'
import { SCRIPT_TITLE, scriptRows } from '../../views/script-rows.js'
import { slowestScopes, pathWords, slowestTitle } from '../../views/slowest-scopes.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { type MeasureText, LINE_CELLS, wrapped } from './text-table.js'

/** A table this short shows its slowest row at a glance. */
const MAX_OBVIOUS_SCOPES = 8
const MAX_PASS_CHARACTERS = 72

export function passesLines(report: Report, entries: Entry[], measure: MeasureText): string[] {
  const passes = slowestPasses(report, entries)
  if (entries.length <= MAX_OBVIOUS_SCOPES && passes.every(({ traffic }) => !traffic)) return []
  const amountCells = Math.max(...passes.map(({ amount }) => amount.length))
  const lines = passes.flatMap(({ name, amount, share, traffic }) => {
    const lead = `  ${amount.padStart(amountCells)}${formatPercent(share).padStart(8)}  `
    return wrapped(
      [printable(shortened(name, MAX_PASS_CHARACTERS)), ...(traffic ? [traffic] : [])],
      ':',
      LINE_CELLS - lead.length,
      measure,
    ).map((text, line) => (line === 0 ? lead : ' '.repeat(lead.length + 2)) + text)
  })
  return lines.length > 0 ? ['Slowest passes and effects', ...lines] : []
}

export function scriptLines(report: Report, most: number, measure: MeasureText): string[] {
  const rows = scriptRows(report, most === Infinity).slice(0, most)
  const amountCells = Math.max(...rows.map(({ amount }) => amount.length))
  const lines = rows.flatMap(({ name, amount, share, place }) => {
    const lead = `  ${amount.padStart(amountCells)}${formatPercent(share).padStart(8)}  `
    const words = [shortened(name, MAX_PASS_CHARACTERS), ...(place ? [`at ${place}`] : [])].map(
      printable,
    )
    return wrapped(words, ',', LINE_CELLS - lead.length, measure).map(
      (text, line) => (line === 0 ? lead : ' '.repeat(lead.length + 2)) + text,
    )
  })
  return lines.length > 0 ? [SCRIPT_TITLE, ...lines] : []
}

/** Empty if they would only repeat the top of the table. With `most`, there is no table. */
export function slowestLines(
  report: Report,
  entries: Entry[],
  isFlat: boolean,
  measure: MeasureText,
  most?: number,
): string[] {
  const slowest = slowestScopes(report, entries).slice(0, most)
  const isObvious = isFlat || entries.length <= MAX_OBVIOUS_SCOPES
  const hasDetails = slowest.some(({ places, materials }) => places.length + materials.length > 0)
  if (slowest.length === 0 || (isObvious && !hasDetails && !most)) return []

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
