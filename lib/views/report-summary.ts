// The words above a report's table.

import type { Report } from '../analysis/report-types.js'
import { countWords, memoryWords } from './memory-text.js'
import { formatMs } from './numbers.js'
import { formatCanvas, stackLines } from './scope-info-text.js'
import { distortionLines, verdictLines } from './verdict-text.js'

export const TIMER_WORDS = {
  query: 'GPU timer queries',
  sync: 'serialized wall-clock times (sync)',
  timestamp: 'WebGPU timestamps',
  none: 'CPU times only',
}

/** The lines above a report's table: how it was measured, what is missing, and the verdict. */
export function summaryLines(report: Report): string[] {
  const errors = errorLines(report).flatMap((lines) => labelled('ERROR', lines))
  const lines = [...errors, ...summaryEntries(report)].map(
    ([label, text]) => label.padEnd(10) + text,
  )
  return [report.name || '(unnamed profile)', ...lines]
}

/** For each error, its message and its stack. */
export function errorLines({ errors }: Report): string[][] {
  return errors.map(({ message, stack }) => [message, ...stackLines(stack)])
}

/** Those after the errors, by label. One with none goes on from the one before. */
export function summaryEntries(report: Report): [label: string, text: string][] {
  const { timer, verdict, frameIntervalMs: interval } = report
  const hasFailedCheck = verdict === 'unreliable' && timer === 'query'
  const frameCounts =
    report.scopes.find(({ path }) => path.length === 1 && path[0] === 'frame')?.counts ?? null
  const entries: [label: string, text: string | null | false][] = [
    [
      'WARNING',
      hasFailedCheck &&
        "This timer failed its self-check: its times are UNRELIABLE. Use timer: 'sync'.",
    ],
    [
      'WARNING',
      report.syncVerdict === 'unreliable' &&
        "The sync timer failed its self-check: its times are UNRELIABLE, as it doesn't wait for the GPU.",
    ],
    [
      'WARNING',
      report.overCounts && 'The driver over-counts: it reported more GPU time than passed.',
    ],
    ['Renderer', report.renderer],
    ['Canvas', report.canvas && formatCanvas(report.canvas)],
    ['Timer', describeTimer(report)],
    [report.frames + report.outliers > 0 ? 'Frames' : 'Scopes', describeKept(report)],
    [
      'Interval',
      interval && `${formatMs(interval.median)} ms median, ${formatMs(interval.p95)} ms p95`,
    ],
    ['Counts', frameCounts && `${countWords(frameCounts)} a frame`],
    ['Memory', report.memory && memoryWords(report.memory)],
    ...labelled('Verdict', verdictLines(report)),
    ...labelled(report.undisturbed ? 'Rough' : 'Check', distortionLines(report)),
  ]
  return entries.filter((entry): entry is [string, string] => Boolean(entry[1]))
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
    .map(([cause, count]) => `${count} ${cause.replace('Lost', ' lost')}`)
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

/** Only the first line of a text has the label. */
function labelled(label: string, lines: string[]): [string, string][] {
  return lines.map((line, index) => [index === 0 ? label : '', line])
}
