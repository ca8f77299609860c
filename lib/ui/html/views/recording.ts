// All that the page shows of one recording.

import type { MemoryReport, Report } from '../../../analysis/report-types.js'
import { leadsWithFix } from '../../../views/why-summary.js'
import { scriptRows } from '../../../views/script-rows.js'
import { heapWords, memoryWords } from '../../../views/memory-text.js'
import { formatWhole, isTinyTime } from '../../../views/numbers.js'
import { slowestPasses } from '../../../views/passes.js'
import { slowestScopes, slowestTitle } from '../../../views/slowest-scopes.js'
import { entriesOf } from '../../../views/report-entries.js'
import { formatCodeLine } from '../../../views/scope-info-text.js'
import type { Recording } from '../../../model/recording.js'
import type { MemoryView, RecordingView } from '../view-types.js'
import { experimentsView, findingsView } from './findings.js'
import { fixesView } from './fixes.js'
import { framesView } from './frames.js'
import { MAX_LISTED_SCOPES, ScopeIndex } from './scope-index.js'
import { scopeTable } from './scopes.js'
import { summaryView } from './summary.js'
import { shown } from './words.js'
import { machineSentence } from '../../../views/findings.js'
import { footnotes } from '../../../views/footnotes.js'
import { methodEntries } from '../../../views/report-summary.js'
import { distortionLines } from '../../../views/bottleneck.js'

export interface IndexedView {
  view: RecordingView
  index: ScopeIndex
}

export function recordingView(report: Report, recording: Recording): IndexedView {
  const { facts } = recording
  const entries = entriesOf(report)
  const index = new ScopeIndex(entries)
  const { columns, scopes } = scopeTable(report, facts, index)
  const { clocks, frames } = framesView(report, recording, index)
  const table = {
    hasPresence: index.entries.some(({ presence }) => presence < 1),
    hasLatency: false,
    hasTinyTime: scopes.some(({ cells }) => cells.some(([, text]) => isTinyTime(text))),
  }
  const cut = `Of ${formatWhole(entries.length)} scopes, the slowest ${formatWhole(MAX_LISTED_SCOPES)} are listed. The speedscope file has them all.`
  const omissions = entries.length > MAX_LISTED_SCOPES ? [cut] : []
  // A tile has no room for folders. Its row has them.
  const slowest = slowestScopes(report, entries, false).flatMap(
    ({ entry, amount, share, places, materials }) => {
      const scope = index.of(entry)
      const details = [...places, materials.join(', ')].filter(Boolean).map(shown)
      return scope === null ? [] : { scope, amount, share, details }
    },
  )
  // Where the split is rough, the summary says so.
  const checks = report.undisturbed ? [] : distortionLines(report).map((line) => ['Check', line])
  const view: RecordingView = {
    name: shown(report.name || '(unnamed profile)'),
    context: facts?.context ?? null,
    isAbandoned: facts?.isAbandoned === true,
    summary: summaryView(report),
    picture: facts?.pictures?.page ?? null,
    leadsWithFix: leadsWithFix(report) && !facts?.isSoftwareFallback,
    fixes: fixesView(report, recording, index),
    findings: findingsView(report, index),
    script: scriptRows(report).map((row) => ({
      ...row,
      name: shown(row.name),
      place: row.place && shown(row.place),
    })),
    effects: slowestPasses(report, entries).map(({ name, entries: [entry], ...effect }) => ({
      ...effect,
      name: shown(name),
      scope: index.of(entry),
    })),
    slowest: { title: slowestTitle(report), items: slowest },
    experiments: experimentsView(report, index),
    clocks,
    frames,
    columns,
    scopes,
    passes: picturedPasses({ clocks, frames, scopes }),
    shaders: facts?.scene?.shaders ?? [],
    memory: report.memory && memoryView(report.memory),
    about: [...methodEntries(report), ...checks].map(([label, text]) => [label, shown(text)]),
    notes: [
      ...footnotes(report, entries, table, omissions),
      ...(facts?.pictures?.notes ?? []),
      ...[machineSentence([report]) ?? []].flat(),
    ].map(shown),
  }
  return { view, index }
}

/** The canvas is often cleared first and drawn last, so a pass goes where its last part is. */
function picturedPasses({
  clocks,
  frames,
  scopes,
}: Pick<RecordingView, 'clocks' | 'frames' | 'scopes'>): number[] {
  const boxes = frames.at(-1)?.boxes ?? []
  const order = boxes.filter((_, at) => at % (1 + 2 * clocks.length) === 0)
  return scopes
    .flatMap(({ pictures }, scope) => (pictures.some(({ kind }) => kind === 'pass') ? scope : []))
    .sort((a, b) => order.lastIndexOf(a) - order.lastIndexOf(b))
}

function memoryView(memory: MemoryReport): MemoryView {
  const { bytes, resources } = memory.atContextLoss ?? memory
  return {
    sentences: [
      `${memoryWords(memory)}. This is what the page asked for; drivers add to it.`,
      ...(memory.isPartial ? ['Whatever was made before the profiler attached is missing.'] : []),
      ...(heapWords(memory) ? [`Beside that: ${heapWords(memory)}.`] : []),
    ],
    bytes,
    resources: resources.map(({ stack: [frame], name, ...resource }) => ({
      ...resource,
      name: shown(name),
      place: frame ? shown(formatCodeLine(frame)) : '',
    })),
  }
}
