// The wording of a comparison, which its text, its Markdown and its page share.

import type { Change, DiffReport } from '../../analysis/diff/types.js'
import { formatMs } from '../numbers.js'
import { formatCodeLine, lineWords } from '../scope-info-text.js'
import { shortened } from '../terminal-text.js'

/** Makes a user's text safe for the medium. Everything else here is our own. */
export type Quote = (name: string) => string

export const COLUMNS = [
  'Scope (own time)',
  'base ms',
  'head ms',
  'change',
  '95% interval',
  'verdict',
]
/** An interval narrower than this gets a decimal. */
const FINE_INTERVAL = 0.06
const MAX_LOCATED = 10

export function labelOf(path: string[], context: string | null, quote: Quote): string {
  const label = quote(path.map((name) => shortened(name) || '""').join(' > '))
  return context === null ? label : `${quote(shortened(context))}: ${label}`
}

/** The rows under the scopes: each context's GPU time in all, and its CPU time. */
export function wholeRows(
  { totals, cpu }: DiffReport,
  quote: Quote,
  gpuName?: string,
): { label: string; row: Change }[] {
  const of = (context: string | null, name: string, alone: string = name) =>
    context === null ? alone : `${quote(context)}: ${name}`
  return [
    ...totals.map((row) => ({
      row,
      label: of(row.context, gpuName ?? 'total', gpuName ?? 'Total'),
    })),
    ...cpu.flatMap((row) => [
      { row, label: of(row.context, 'CPU') },
      ...(row.waiting
        ? [{ row: row.waiting, label: of(row.context, 'CPU, waiting for the GPU') }]
        : []),
    ]),
  ]
}

/** The cells after a row's label. */
export function cellsOf(row: Change, floorMs: number): string[] {
  const ms = (value: number | null) => (value === null ? '-' : formatMs(value))
  // A percentage of next to nothing is only alarming.
  const hasPercent = row.change !== null && row.baseMs! >= floorMs
  const isInSomeFrames = row.statistic === 'mean' && ['slower', 'faster'].includes(row.verdict)
  const deltaMs = `${row.changeMs < 0 ? '-' : '+'}${Math.abs(row.changeMs).toFixed(2)} ms`
  return [
    ms(row.baseMs),
    ms(row.headMs),
    hasPercent ? percent(row.change!, 1) : deltaMs.replace('-0.00 ', '+0.00 '),
    hasPercent ? range(row.interval!) : '',
    row.verdict + (isInSomeFrames ? ' in some frames' : ''),
  ]
}

export function budgetLines({ budgets }: DiffReport, quote: Quote): string[] {
  return budgets.map(
    ({ path, context, headMs, limitMs, isBroken }) =>
      `${isBroken ? 'Over' : 'Within'} budget: ${labelOf([path], context, quote)} ` +
      `takes ${formatMs(headMs)} ms of ${limitMs} ms.`,
  )
}

/** For the scopes that got slower: where each is in the head's code. */
export function placeLines({ scopes }: DiffReport, quote: Quote): string[] {
  return scopes
    .filter(({ verdict, stack, shaderAt }) => verdict === 'slower' && (stack || shaderAt))
    .slice(0, MAX_LOCATED)
    .map((scope) => {
      const words = lineWords(scope, scopes, 'first call', (line) => quote(formatCodeLine(line)))
      return `${labelOf(scope.path, scope.context, quote)}: ${words.join('; ')}.`
    })
}

export function percent(change: number, digits: number): string {
  const value = Number((change * 100).toFixed(digits))
  return `${value < 0 ? '' : '+'}${value.toFixed(digits)}%`
}

export function range([low, high]: [number, number]): string {
  const digits = high - low < FINE_INTERVAL ? 1 : 0
  return `${percent(low, digits)} to ${percent(high, digits)}`
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}
