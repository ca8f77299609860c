// A frame's slowest passes, with those of one effect summed.

import type { Report } from '../analysis/report-types.js'
import { counted } from '../analysis/why/words.js'
import { formatBytes } from '../model/bytes.js'
import type { Traffic } from '../model/fixes.js'
import { FILTERS } from '../model/made-up-names.js'
import { isWaitRow } from '../model/stalls.js'
import { sum } from '../model/statistics.js'
import { formatAverage } from './numbers.js'
import type { Entry } from './report-entries.js'

const MAX_PASSES = 5
const LEAST_SHARE = 0.02
/** A 2D engine's filters share one pass, and have a row for each object. */
const FILTER_ROW = /^(.+ filter)( on .*)?( #\d+)?$/
/** First words that passes share without being one effect. */
const COMMON_WORD = /^(target|post|main|other|render|compute|scene|cube|filter|pass|the|draw)?$/i

export interface Effect {
  name: string
  /** The rows that it sums, slowest first. */
  entries: Entry[]
  amount: string
  share: number
  /** Null if it is unknown. */
  traffic: string | null
}

/** Empty if they would only repeat the slowest scopes, or the frame. */
export function slowestPasses(report: Report, entries: Entry[]): Effect[] {
  const frame = entries.find(({ isInFrame }) => isInFrame)
  const isWork = (entry: Entry) =>
    entry.whole.gpuMs && !entry.scope.estimate && !isWaitRow(nameOf(entry))
  const rows = (frame?.children ?? []).flatMap((pass) =>
    nameOf(pass) === FILTERS && pass.children.length > 0 ? pass.children : pass,
  )
  const groups = new Map<string, Entry[]>()
  for (const row of rows.filter(isWork).sort((a, b) => b.whole.cost - a.whole.cost))
    groups.set(effectOf(row), [...(groups.get(effectOf(row)) ?? []), row])
  const sums = (group: Entry[]) => group.length > 1 || group[0].children.length > 1
  if (!(groups.size > 1 || rows.length > 1) || ![...groups.values()].some(sums)) return []

  return [...groups]
    .map(([effect, group]): Effect => ({
      name:
        group.length > 1
          ? `${FILTER_ROW.test(effect) ? effect : sharedStart(group.map(nameOf))} (${group.length} rows)`
          : nameOf(group[0]),
      entries: group,
      amount: `${formatAverage(sum(group.map(({ whole }) => whole.gpuMs!)), report.resolutionMs)} ms`,
      share: sum(group.map(({ whole }) => whole.share ?? 0)),
      traffic: trafficWords(group.map(({ scope }) => scope.traffic)),
    }))
    .filter(({ share }) => share >= LEAST_SHARE)
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_PASSES)
}

/** Of their sum. Null if any is unknown. */
export function trafficWords(all: (Traffic | null)[]): string | null {
  if (all.some((each) => !each)) return null
  const total = (name: keyof Traffic) => sum(all.map((each) => each![name] ?? NaN))
  const shaded = Number.isNaN(total('shadedPixels'))
    ? ''
    : `shades ${counted(total('shadedPixels'), 'pixel')}, `
  return `${shaded}loads ${formatBytes(total('loadedBytes'))}, stores ${formatBytes(total('storedBytes'))}`
}

function nameOf({ scope }: Entry): string {
  return scope.path.at(-1)!
}

/** Such as `UnrealBloomPass`, for `UnrealBloomPass.h0`. */
function effectOf(entry: Entry): string {
  const name = nameOf(entry)
  const [word] = name.split(/[^\p{L}]/u)
  return FILTER_ROW.exec(name)?.[1] ?? (COMMON_WORD.test(word) ? name.replace(/ #\d+/g, '') : word)
}

/** In whole words. */
function sharedStart([first, ...others]: string[]): string {
  const parts = first.match(/\p{L}+|[^]/gu)!
  const startOf = (length: number) => parts.slice(0, length).join('')
  const isShared = (start: string) =>
    others.every(
      (name) => name.startsWith(start) && !/^\p{L}{2}/u.test(name.slice(start.length - 1)),
    )
  const length = parts.findLastIndex((_, at) => isShared(startOf(at + 1))) + 1
  return startOf(length).replace(/( \([^)]*|[^\p{L})]+)$/u, '') || first
}
