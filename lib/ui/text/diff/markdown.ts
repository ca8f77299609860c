// Writes a comparison as Markdown.

import type { Change, DiffReport, LiveFacts, ScopeChange } from '../../../analysis/diff/types.js'
import { printable } from '../../../views/terminal-text.js'
import { amountBudgetLines, amountSections } from '../../../views/diff/amount-words.js'
import { pictureWords, seenLines } from '../../../views/diff/live.js'
import { noteLines } from '../../../views/diff/notes.js'
import { headlineOf } from '../../../views/diff/result.js'
import { foldedWords, foldScopes } from '../../../views/diff/fold.js'
import {
  budgetLines,
  cellsOf,
  COLUMNS,
  labelOf,
  placeLines,
  wholeRows,
} from '../../../views/diff/words.js'

/** GitHub refuses a comment of over 65,536 characters. */
const MAX_TABLE_CHARACTERS = 25_000
const MAX_PLACE_CHARACTERS = 5000
const MAX_NAME_CHARACTERS = 300
const ENTITIES: Record<string, string> = { '<': '&lt;', '&': '&amp;' }

/** A comparison for a pull request, with the unchanged scopes folded away. */
export function formatDiffMarkdown(report: DiffReport): string {
  const lineOf = (label: string, row: Change) => {
    const cells = cellsOf(row, report.floorMs)
    if (row.verdict === 'slower') cells.push(`**${cells.pop()}**`)
    return tableLine([label, ...cells])
  }
  const linesOf = (scopes: ScopeChange[]) =>
    fitted(scopes.map((scope) => lineOf(labelOf(scope.path, scope.context, quote), scope)))
  const { shown, folded } = foldScopes(report, 0)

  return [
    `### ${headlineOf(report)}`,
    ...(report.live ? liveLines(report.live) : []),
    ...budgetLines(report, quote),
    ...amountBudgetLines(report, quote),
    table([
      ...linesOf(shown),
      ...wholeRows(report, quote).map(({ label, row }) => lineOf(label, row)),
    ]),
    ...withinCharacters(placeLines(report, quote), MAX_PLACE_CHARACTERS),
    ...withinCharacters(
      amountSections(report, quote).map(({ title, items }) =>
        [
          `${title}:\n`,
          ...withinCharacters(items, MAX_PLACE_CHARACTERS / 2).map((item) => `- ${item}`),
        ].join('\n'),
      ),
      MAX_PLACE_CHARACTERS * 1.5,
    ),
    ...(folded.length > 0
      ? [`<details><summary>${foldedWords(folded)}</summary>`, table(linesOf(folded)), '</details>']
      : []),
    ...noteLines(report, quote),
    ...report.warnings.map((warning) => `Warning: ${quote(warning)}`),
  ].join('\n\n')
}

function liveLines(live: LiveFacts): string[] {
  const { headline, detail } = pictureWords(live)
  return [`**${headline}.** ${detail}`, ...seenLines(live)]
}

/** Escapes keep a name from being markup. The element keeps GitHub from acting on @names and #1. */
function quote(name: string): string {
  const shown = name.length > MAX_NAME_CHARACTERS ? `…${name.slice(-MAX_NAME_CHARACTERS)}` : name
  const escaped = printable(shown).replace(
    /[<&\\`*_~[\]|$@:#!.]/g,
    (character) => ENTITIES[character] ?? `\\${character}`,
  )
  return `<code>${escaped}</code>`
}

function withinCharacters(lines: string[], maxCharacters: number): string[] {
  const kept: string[] = []
  let characters = 0
  for (const line of lines) {
    characters += line.length + 1
    if (characters > maxCharacters) break
    kept.push(line)
  }
  return kept
}

function fitted(lines: string[]): string[] {
  const kept = withinCharacters(lines, MAX_TABLE_CHARACTERS)
  const cut = lines.length - kept.length
  return cut > 0 ? [...kept, tableLine([`and ${cut} more`])] : kept
}

function table(lines: string[]): string {
  return [tableLine(COLUMNS), '| :-- | --: | --: | --: | --: | :-- |', ...lines].join('\n')
}

function tableLine(cells: string[]): string {
  return `| ${cells.join(' | ')} |`
}
