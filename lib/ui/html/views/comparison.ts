// What the page shows of a comparison.

import { hasFailed } from '../../../analysis/diff/checks.js'
import type { Change, DiffReport, LocatedChange, Picture } from '../../../analysis/diff/types.js'
import { amountBudgetLines, amountSections } from '../../../views/diff/amount-words.js'
import { foldedWords, foldScopes } from '../../../views/diff/fold.js'
import { noteLines } from '../../../views/diff/notes.js'
import { pictureWords, seenLines } from '../../../views/diff/live.js'
import { claimsOf, resultLines } from '../../../views/diff/result.js'
import { budgetLines, cellsOf, labelOf, wholeRows } from '../../../views/diff/words.js'
import { formatCodeLine } from '../../../views/scope-info-text.js'
import type { ChangeView, ComparedImages, ComparisonView, Tone } from '../view-types.js'
import type { IndexedView } from './recording.js'
import { MAX_LISTED_SCOPES } from './scope-index.js'
import { capitalized, shown } from './words.js'

const TONES: Record<Change['verdict'], Tone> = {
  slower: 'bad',
  faster: 'good',
  inconclusive: 'doubt',
  same: 'plain',
  added: 'plain',
  removed: 'plain',
}
/** A change may be meant, and fails no check. */
const PICTURE_TONES: Record<Picture['verdict'], Tone> = {
  same: 'good',
  close: 'good',
  changed: 'doubt',
  unsteady: 'plain',
  unknown: 'plain',
}

const OF_RUNS =
  "Times here are of each run's faster half of frames, which noise disturbs least. Each side's own report has averages."
const OF_TURNS =
  "Times here are of the typical turn, with the machine's drift taken out. Each side's own report has averages."

export function comparisonView(
  report: DiffReport,
  head: IndexedView[],
  images: ComparedImages | null,
): ComparisonView {
  const { floorMs, threshold, live } = report
  const rowOf = (label: string, row: Change): ChangeView => {
    const hasPercent = row.change !== null && row.baseMs! >= floorMs
    return {
      label,
      baseMs: row.baseMs,
      headMs: row.headMs,
      change: hasPercent ? row.change : null,
      interval: hasPercent ? row.interval : null,
      cells: cellsOf(row, floorMs),
      tone: TONES[row.verdict],
      place: '',
      inHead: null,
    }
  }
  const scopeRows = (scopes: LocatedChange[]) =>
    scopes.slice(0, MAX_LISTED_SCOPES).map((scope): ChangeView => {
      const at = scope.madeAt?.[0] ?? scope.shaderAt ?? scope.stack?.[0]
      return {
        ...rowOf(labelOf(scope.path, scope.context, shown), scope),
        place: at ? shown(formatCodeLine(at)) : '',
        inHead: findInHead(scope, head),
      }
    })
  const { shown: listed, folded } = foldScopes(report, 5)
  const [headline = '', ...rest] = claimsOf(report).flatMap(({ text, aside }) =>
    aside ? [text, aside] : text,
  )
  const hasGain = report.cpu.some(({ verdict }) => verdict === 'faster')
  return {
    summary: {
      warnings: report.warnings.map(shown),
      headline,
      tone: hasFailed(report) ? 'bad' : hasGain ? 'good' : TONES[report.verdict],
      sentences: [
        ...resultLines(report, shown),
        ...rest.map((sentence) => `${capitalized(sentence)}.`),
        ...budgetLines(report, shown),
        ...amountBudgetLines(report, shown),
      ],
      figures: [],
    },
    picture: live && {
      ...pictureWords(live),
      seen: seenLines(live),
      tone: PICTURE_TONES[live.picture.verdict],
      images,
    },
    threshold,
    totals: wholeRows(report, shown, 'GPU').map(({ label, row }) => rowOf(label, row)),
    scopes: scopeRows(listed),
    folded: { title: foldedWords(folded), scopes: scopeRows(folded) },
    amounts: amountSections(report, shown),
    notes: [...noteLines(report, shown), live ? OF_TURNS : OF_RUNS],
  }
}

function findInHead({ path, context }: LocatedChange, head: IndexedView[]): ChangeView['inHead'] {
  const found = head.flatMap(({ view, index }, recording) => {
    const scope = view.context === context || view.context === null ? index.at(path) : null
    return scope === null ? [] : { recording, scope }
  })
  const isPictured = ({ recording, scope }: (typeof found)[number]) =>
    head[recording].view.scopes[scope].pictures.length > 0
  return found.find(isPictured) ?? found[0] ?? null
}
