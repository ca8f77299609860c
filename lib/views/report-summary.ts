// The words above a report's table.

import type { Report } from '../analysis/report-types.js'
import { countWords, heapWords, memoryWords } from './memory-text.js'
import { formatMs } from './numbers.js'
import { formatCanvas, stackLines } from './scope-info-text.js'

export const TIMER_WORDS = {
  query: 'GPU timer queries',
  sync: 'serialized wall-clock times (sync)',
  timestamp: 'WebGPU timestamps',
  none: 'CPU times only',
}

/** For each error, its message and its stack. */
export function errorLines({ errors }: Report): string[][] {
  return errors.map(({ message, stack }) => [message, ...stackLines(stack)])
}

type Entry = [label: string, text: string]

/** How it was measured, and what was kept. */
export function methodEntries(report: Report): Entry[] {
  const interval = report.frameIntervalMs
  return present([
    ['Renderer', report.renderer],
    ['Canvas', report.canvas && formatCanvas(report.canvas)],
    ['Timer', describeTimer(report)],
    [report.frames + report.outliers > 0 ? 'Frames' : 'Scopes', describeKept(report)],
    [
      'Interval',
      interval && `${formatMs(interval.median)} ms median, ${formatMs(interval.p95)} ms p95`,
    ],
  ])
}

/** What a frame does, and what the page holds. */
export function workEntries({ scopes, memory }: Report): Entry[] {
  const counts = scopes.find(({ path }) => path.length === 1 && path[0] === 'frame')?.counts
  return present([
    ['Counts', counts && `${countWords(counts)} a frame`],
    ['Memory', memory && memoryWords(memory)],
    ['Heap', memory && heapWords(memory)],
  ])
}

function present(entries: [label: string, text: string | null | undefined][]): Entry[] {
  return entries.filter((entry): entry is Entry => Boolean(entry[1]))
}

function describeTimer({ timer, verdict }: Report): string | null {
  if (!timer) return null
  if (verdict) return `${TIMER_WORDS[timer]}; the self-check found queries ${verdict}`
  return timer === 'query' ? `${TIMER_WORDS[timer]}, not self-checked` : TIMER_WORDS[timer]
}

function describeKept({
  frames,
  outliers,
  warmupFrames,
  cutScopes,
  dropped,
  slowFrames,
}: Report): string {
  const causes = Object.entries(dropped ?? {}).filter(([, count]) => count > 0)
  const total = causes.reduce((sum, [, count]) => sum + count, 0)
  const why = causes
    .map(([cause, count]) => `${count} ${cause === 'contextLost' ? 'context lost' : cause}`)
    .join(', ')
  return [
    frames + outliers > 0 && `${frames} kept`,
    outliers && `${outliers} more kept for being slow`,
    dropped && `${total} dropped${total ? ` (${why})` : ''}`,
    warmupFrames && `${warmupFrames} warm-up`,
    slowFrames && `${slowFrames.count} slow`,
    cutScopes && `${cutScopes} scopes cut`,
  ]
    .filter(Boolean)
    .join(', ')
}
