// The scope table's columns and rows, with all that selecting a row shows.

import type { Report, ScopeReport } from '../../../analysis/report-types.js'
import {
  formatAverage,
  formatCount,
  formatMs,
  formatPercent,
  formatPresence,
  formatWhole,
} from '../../../views/numbers.js'
import { nameOf, type Entry } from '../../../views/report-entries.js'
import { printable } from '../../../views/terminal-text.js'
import { formatBytes } from '../../../model/bytes.js'
import type { RecordingFacts } from '../../../model/recording.js'
import { placeAt, placeTree } from '../../../model/scope-info.js'
import { CAUSES } from '../../../model/why.js'
import type { Column, RecordingView, ScopeView } from '../view-types.js'
import { savingView } from './findings.js'
import type { ScopeIndex } from './scope-index.js'
import { splitView } from './shader-split.js'
import { capitalized, shown } from './words.js'
import type { ScopeDetails } from '../../../analysis/scope-details.js'
import { clockOf, unitOf } from '../../../views/clocks.js'
import { scopeFacts, timeRows, wholeLine } from '../../../views/scope-facts.js'

const FIRST_HUE = 272
const SIBLING_DEGREES = 14

type Figure = (entry: Entry) => number | null | undefined
type Measure = [
  title: string,
  hint: string,
  Figure,
  format: (value: number, entry: Entry) => string,
]

export function scopeTable(
  report: Report,
  facts: RecordingFacts | null,
  index: ScopeIndex,
): Pick<RecordingView, 'columns' | 'scopes'> {
  const measures = measuresOf(report).filter(([, , figure]) =>
    index.entries.some((entry) => typeof figure(entry) === 'number'),
  )
  const places = placeTree(facts?.scene)
  const splits = new Map(
    facts?.why?.scopes.map(({ path, shader }) => [JSON.stringify(path), shader]),
  )
  const hues = huesOf(index.entries)
  const scopes = index.entries.map((entry): ScopeView => {
    const { scope, whole, own } = entry
    const place = placeAt(places, scope.path)
    const split = splits.get(JSON.stringify(scope.path))
    const shaders = [...new Set(place?.shaders)]
    const details = {
      ...scope,
      why: null,
      shaders: shaders.map((shader) => facts!.scene!.shaders[shader]),
    }
    return {
      name: printable(nameOf(entry)),
      parent: index.of(entry.parent),
      isOutsideFrames: report.frames > 0 && !entry.isInFrame,
      isAutomatic: Boolean(scope.target) || scope.path.slice(-2).includes('canvas'),
      cells: measures.map(([, , figure, format]) => {
        const value = figure(entry) ?? null
        return [value, value === null ? '' : format(value, entry)]
      }),
      share: whole.share ?? 0,
      ownShare: own.share ?? 0,
      hue: hues.get(entry)!,
      facts: scopeFacts(report, details, entry).map(({ label, lines, isList }) => [
        label,
        (isList ? [lines.join('; ')] : lines).map(shown),
      ]),
      keywords: keywordsOf(details),
      times: timeRows(report, details),
      shaders,
      pictures: [],
      why: whyView(scope),
      split: split && scope.why ? splitView(split, scope.why) : null,
    }
  })
  for (const { path, kind, image, caption } of facts?.pictures?.scopes ?? []) {
    scopes[index.at(path) ?? -1]?.pictures.push({ kind, image, caption: caption && shown(caption) })
  }
  const columns = measures.map(([title, hint], at): Column => ({ title, hint, isMain: at < 2 }))
  return { columns, scopes }
}

/** All the files and functions that its row shows when it is open. */
function keywordsOf(details: ScopeDetails): string {
  const { materials, materialsAt, shaders, stack, madeAt, loadedFrom } = details
  const frames = [...(madeAt ?? []), ...(stack ?? [])]
  const lines = [
    ...frames,
    ...(materialsAt ?? []),
    ...(shaders ?? []).map(({ writtenAt }) => writtenAt),
  ]
  const words = [
    ...(materials ?? []),
    ...lines.map((line) => line && wholeLine(line)),
    ...frames.map((frame) => frame.function),
    loadedFrom,
  ]
  return [...new Set(words)].flatMap((word) => (word ? shown(word) : [])).join(' ')
}

/** Passes are a golden angle apart, slowest first, so that those that are seen are far apart. */
function huesOf(entries: Entry[]): Map<Entry, number> {
  const passes = entries.filter(({ parent }) => parent && !parent.parent)
  passes.sort((a, b) => b.whole.cost - a.whole.cost)
  const hues = new Map(passes.map((pass, rank) => [pass, Math.round(FIRST_HUE - rank * 137.5)]))
  entries.forEach((entry, index) => {
    const shift = ((index % 3) - 1) * SIBLING_DEGREES
    if (!hues.has(entry))
      hues.set(entry, entry.parent ? hues.get(entry.parent)! + shift : FIRST_HUE)
  })
  return hues
}

/** The first two that a recording has are a time or weight, with and without children. */
function measuresOf(report: Report): Measure[] {
  const { resolutionMs, cpuResolutionMs, frames, timer, tracks } = report
  const clock = clockOf(report)
  const when = frames > 0 ? 'in the average frame' : 'as the notes say'
  const average = (stepMs: number | null) => (ms: number, entry: Entry) =>
    entry.isInSlowFramesOnly ? '-' : formatAverage(ms, stepMs, entry.presence)
  const gpu = (ms: number) => formatMs(ms, resolutionMs)
  const spread = (figure: 'p95' | 'max') => (entry: Entry) =>
    entry.scope.samples === 1 && !timer ? null : entry.scope.gpuMs?.[figure]
  const ownCpu: Figure = ({ own }) => (tracks === 'cpu' ? own.cpuMs : null)
  const presence: Figure = (entry) => (entry.presence < 1 ? entry.presence : null)
  return [
    [unitOf(report), 'With its children', ({ whole }) => whole.weight, formatCount],
    ['own', 'Without its children', ({ own }) => own.weight, formatCount],
    [
      `${clock} ms`,
      `With its children, ${when}`,
      ({ whole }) => whole.gpuMs,
      average(resolutionMs),
    ],
    ['own ms', 'Without its children', ({ own }) => own.gpuMs, average(resolutionMs)],
    ['p95', 'One frame in 20 takes longer', spread('p95'), gpu],
    ['max', 'In its slowest frame', spread('max'), gpu],
    ['CPU ms', `On the main thread, ${when}`, ({ whole }) => whole.cpuMs, average(cpuResolutionMs)],
    ['own ms', 'Without its children', ownCpu, average(cpuResolutionMs)],
    [
      'share',
      frames > 0 ? 'Of the average frame' : 'Of all the time',
      ({ whole }) => whole.share,
      formatPercent,
    ],
    ['draws', `Draw calls, ${when}`, ({ whole }) => whole.draws, formatCount],
    [
      'shaded',
      'Pixels that it shades, in one frame',
      ({ scope }) => scope.traffic?.shadedPixels,
      formatWhole,
    ],
    [
      'loaded',
      "Bytes of its targets that a phone's GPU would load",
      ({ scope }) => scope.traffic?.loadedBytes,
      formatBytes,
    ],
    [
      'stored',
      'The same that it would store',
      ({ scope }) => scope.traffic?.storedBytes,
      formatBytes,
    ],
    ['in frames', 'Blank if it is in all', presence, formatPresence],
  ]
}

function whyView({ why }: ScopeReport): ScopeView['why'] {
  if (!why) return null
  const { savedMs, interval, parts, materials, message, disagreement, advice } = why
  // Fragments are all but the geometry, so they stand only for causes that were not distinguished.
  const isSplit = CAUSES.every((cause) => parts[cause])
  const partNames = isSplit ? CAUSES : [...CAUSES, 'fragments' as const]
  const sentences = [`${capitalized(message)}.`, disagreement, advice]
  return {
    sentences: sentences.filter((sentence) => sentence !== null).map(shown),
    savings: [
      savingView('leaving it out', { ms: savedMs, interval }),
      ...partNames.flatMap((part) =>
        parts[part] ? savingView(`of that, ${part}`, parts[part]) : [],
      ),
      ...(materials ?? []).map(({ name, savedMs: ms, interval }) =>
        savingView(`of that, ${name}`, { ms, interval }),
      ),
    ],
  }
}
