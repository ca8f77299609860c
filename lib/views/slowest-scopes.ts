// The few slowest scopes, and where each is in the user's code.

import type { Report } from '../analysis/report-types.js'
import type { CodeLine } from '../model/stack.js'
import { isWaitRow } from '../model/stalls.js'
import { formatAverage, formatCount } from './numbers.js'
import { isWholeProfile, namesAlong, type Entry, type Figures } from './report-entries.js'
import { UNACCOUNTED } from './report-rows.js'
import {
  formatCodeLine,
  formatFileLine,
  formatTarget,
  type Lines,
  lineWords,
} from './scope-info-text.js'
import { shortened } from './terminal-text.js'
import { clockOf, unitOf } from './clocks.js'

const MAX_SLOWEST = 5
/** Of the slowest one's time. Less is not worth a place. */
const MIN_PART_OF_SLOWEST = 0.02
const MAX_MATERIALS = 12
const MAX_NAME_CHARACTERS = 76
/** A deeper path keeps its first level and its last ones. */
const MAX_LEVELS = 6

export interface SlowScope {
  entry: Entry
  /** Of its own time, with the unit. */
  amount: string
  share: number
  places: string[]
  materials: string[]
}

/** Without `showsFolders`, a place has only its file's name. */
export function slowestScopes(
  report: Report,
  entries: Entry[],
  showsFolders: boolean = true,
): SlowScope[] {
  const leaves = entries.flatMap(({ children, scope }) => (children.length === 0 ? scope : []))
  const format = showsFolders ? formatCodeLine : formatFileLine
  return findSlowest(report, entries).map((entry) => ({
    entry,
    amount: amountOf(report, entry),
    share: figuresOf(entry).share ?? 0,
    places: placeWords(report, entry, leaves, format),
    materials: materialWords(entry, format),
  }))
}

function findSlowest(report: Report, entries: Entry[]): Entry[] {
  // A copy's estimate, a wait's row and the time outside any scope may all be idle time.
  const isRanked = (entry: Entry) =>
    entry.isInFrame === report.frames > 0 &&
    !entry.scope.estimate &&
    !isWholeProfile(report, entry) &&
    !isWaitRow(entry.scope.path.at(-1)!)
  const costOf = (entry: Entry) => figuresOf(entry).cost
  return entries
    .filter((entry) => isRanked(entry) && costOf(entry) > 0)
    .sort((a, b) => costOf(b) - costOf(a))
    .slice(0, MAX_SLOWEST)
    .filter((entry, _, [first]) => costOf(entry) >= costOf(first) * MIN_PART_OF_SLOWEST)
}

/** Where `--depth` left a scope's children out, it answers for them. */
function figuresOf({ children, own, whole }: Entry): Figures {
  return children.length > 0 ? own : whole
}

export function slowestTitle(report: Report): string {
  const clock = report.tracks === 'cpu' ? 'CPU' : clockOf(report)
  const what = report.unit ? unitOf(report) : clock === 'time' ? clock : `${clock} time`
  return `Slowest by their own ${what}${report.frames > 0 && !report.unit ? ', in the average frame' : ''}`
}

function amountOf({ resolutionMs, cpuResolutionMs }: Report, entry: Entry): string {
  const { gpuMs, cpuMs, weight } = figuresOf(entry)
  if (weight !== null) return formatCount(weight)
  const stepMs = gpuMs === null ? cpuResolutionMs : resolutionMs
  return `${formatAverage(gpuMs ?? cpuMs!, stepMs, entry.presence)} ms`
}

export function pathWords(entry: Entry): string[] {
  const names = namesAlong(entry).map((name) => shortened(name, MAX_NAME_CHARACTERS))
  if (names.length > MAX_LEVELS) names.splice(1, names.length - MAX_LEVELS + 1, '…')
  return entry.children.length > 0 ? [...names, UNACCOUNTED] : names
}

/** A parent's place is that of its first child's draw, which says nothing of its own time. */
function placeWords(
  report: Report,
  entry: Entry,
  leaves: Lines[],
  format: (line: CodeLine) => string,
): string[] {
  if (entry.children.length > 0) return []
  const { target, calls } = entry.scope
  const to = report.timer === 'timestamp' && calls! > 1 ? 'first to' : 'to'
  return [
    ...lineWords(entry.scope, leaves, callWords(report, entry), format),
    ...(target ? [`${to} ${shortened(formatTarget(target), MAX_NAME_CHARACTERS)}`] : []),
  ]
}

/** The stack is of the first call only, and the others may come from elsewhere. */
function callWords({ timer }: Report, { scope: { draws, calls } }: Entry): string {
  const isPass = timer === 'timestamp'
  if (isPass) return calls! > 1 ? `first of ${formatCount(calls!)} passes` : 'encoded'
  if (!draws) return 'first call'
  return draws > 1 ? `first of ${formatCount(draws)} draws` : 'drawn'
}

function materialWords({ children, scope }: Entry, format: (line: CodeLine) => string): string[] {
  const materials = (children.length === 0 && scope.materials) || []
  const words = materials.slice(0, MAX_MATERIALS).map((name, index) => {
    const line = materials.length > 1 && scope.materialsAt?.[index]
    return shortened(name, 64) + (line ? ` at ${format(line)}` : '')
  })
  if (materials.length > MAX_MATERIALS) words.push(`and ${materials.length - MAX_MATERIALS} more`)
  return words.map((word, index) => (index === 0 ? `draws ${word}` : word))
}
