// The wording of a comparison, which its text and its Markdown share.

import { mayHideSlowdown } from '../../analysis/diff/diff.js'
import type { Change, DiffReport, TotalChange } from '../../analysis/diff/types.js'
import { formatMs } from '../numbers.js'
import { formatCodeLine, tellingLines } from '../scene-text.js'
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
const ADVISED_RUNS = 3
const MAX_LOCATED = 10
const MAX_MERGED_NAMES = 4

export function labelOf(path: string[], context: string | null, quote: Quote): string {
  const label = quote(path.map((name) => shortened(name) || '""').join(' > '))
  return context === null ? label : `${quote(shortened(context))}: ${label}`
}

export function totalLabelOf({ context }: TotalChange, quote: Quote): string {
  return context === null ? 'Total' : `${quote(context)}: total`
}

/** The cells after a row's label. */
export function cellsOf(row: Change, floorMs: number): string[] {
  const ms = (value: number | null) => (value === null ? '-' : formatMs(value))
  // A percentage of next to nothing is only alarming.
  const hasPercent = row.change !== null && row.baseMs! >= floorMs
  const deltaMs = `${row.changeMs < 0 ? '-' : '+'}${Math.abs(row.changeMs).toFixed(2)} ms`
  return [
    ms(row.baseMs),
    ms(row.headMs),
    hasPercent ? percent(row.change!, 1) : deltaMs.replace('-0.00 ', '+0.00 '),
    hasPercent ? range(row.interval!) : '',
    row.verdict + (row.statistic === 'mean' ? ' in some frames' : ''),
  ]
}

export function headlineOf(report: DiffReport): string {
  const { verdict, scopes, budgets, amountBudgets, checks, failed, threshold } = report
  const slower = scopes.filter((scope) => scope.verdict === 'slower').length
  const broken = [...budgets, ...amountBudgets].filter(({ isBroken }) => isBroken).length
  const limit = `${Number((threshold * 100).toPrecision(6))}%`
  const finding = {
    slower: `Slower: ${slower ? plural(slower, 'scope') : 'the total'} regressed by over ${limit}`,
    inconclusive: `Inconclusive: these runs can't show or rule out a regression of ${limit}`,
    faster: `Faster, and no scope regressed by over ${limit}`,
    same: `No scope regressed by over ${limit}`,
  }[verdict]
  return [
    broken && `${plural(broken, 'budget')} broken`,
    checks.includes('counts') &&
      (failed.includes('counts') ? 'Counts went up' : 'No count went up'),
    checks.includes('memory') &&
      (failed.includes('memory') ? 'Memory went up' : "Memory didn't go up"),
    checks.includes('gpu') && finding,
  ]
    .filter(Boolean)
    .join('. ')
}

export function budgetLines({ budgets }: DiffReport, quote: Quote): string[] {
  return budgets.map(
    ({ path, context, headMs, limitMs, isBroken }) =>
      `${isBroken ? 'Over' : 'Within'} budget: ${labelOf([path], context, quote)} ` +
      `takes ${formatMs(headMs)} ms of ${limitMs} ms.`,
  )
}

/** For the scopes that got slower: where each is in the head's code, or which rows it stands for. */
export function placeLines({ scopes }: DiffReport, quote: Quote): string[] {
  const stacks = scopes.map(({ stack }) => stack).filter((stack) => stack !== null)
  return scopes
    .filter(
      ({ verdict, stack, shaderAt, merges }) =>
        verdict === 'slower' && (stack || shaderAt || merges),
    )
    .slice(0, MAX_LOCATED)
    .map(({ path, context, stack, shaderAt, merges }) => {
      const [line, caller] = stack ? tellingLines(stack, stacks) : []
      const words = [
        shaderAt && `shader at ${quote(formatCodeLine(shaderAt))}`,
        line && `first call at ${quote(line)}`,
        caller && `called from ${quote(caller)}`,
        merges && `the sum of ${mergedWords(merges, quote)}`,
      ]
      return `${labelOf(path, context, quote)}: ${words.filter(Boolean).join('; ')}.`
    })
}

function mergedWords(paths: string[][], quote: Quote): string {
  const names = paths.slice(0, MAX_MERGED_NAMES).map((path) => labelOf(path.slice(1), null, quote))
  const more = paths.length - names.length
  return names.join('; ') + (more > 0 ? `; and ${more} more` : '')
}

/** What the table rests on, and what would settle whatever it leaves open. */
export function noteLines(report: DiffReport, quote: Quote): string[] {
  const compared = report.totals.filter(({ baseRuns, headRuns }) => baseRuns && headRuns)
  const lines = compared.flatMap((total) => {
    const { context, baseRuns, headRuns } = total
    const prefix = context === null ? '' : `${quote(context)}: `
    return [
      `${prefix}${plural(baseRuns, 'run')} of base, ${headRuns} of head.`,
      prefix + describeShared(total),
    ]
  })
  if (report.scopes.some(({ formerPath }) => formerPath)) {
    lines.push('Some runs have the made-up names of release 0.1, so scopes were matched by those.')
  }
  const runs = compared.reduce(
    (fewest, { baseRuns, headRuns }) => Math.min(fewest, baseRuns, headRuns),
    Infinity,
  )
  const open = [...report.totals, ...report.scopes].filter((row) => row.verdict === 'inconclusive')
  const isOpen = open.length > 0 || compared.some((total) => mayHideSlowdown(total, report))
  if (isOpen && report.checks.includes('gpu')) {
    lines.push(`To settle what is inconclusive, ${advise(open, runs)}`)
  }
  return lines
}

function describeShared({ shared }: TotalChange): string {
  if (!shared) return "There are too few scopes to tell the machine's drift from a change."
  const moved = `Most scopes moved together by ${percent(shared.change, 1)} (${range(shared.interval)})`
  return shared.isDrift
    ? `${moved}; taken out as the machine's drift.`
    : `${moved}, which is more than the machine's noise explains.`
}

function advise(open: Change[], runs: number): string {
  const how = 'taking turns between base and head'
  if (runs < ADVISED_RUNS) return `record at least ${ADVISED_RUNS} runs a side, ${how}.`
  const needed = open.map(({ runsNeeded }) => runsNeeded).filter((count) => count !== null)
  if (needed.length === 0 && open.length > 0) {
    return 'use a quieter machine or a higher --threshold: a few more runs would not be enough.'
  }
  const count = needed.length > 0 ? needed.reduce((most, count) => Math.max(most, count)) : runs * 2
  const rest = needed.length < open.length ? ' Some rows need a quieter machine as well.' : ''
  return `record about ${count} runs a side, ${how}.${rest}`
}

function percent(change: number, digits: number): string {
  const value = Number((change * 100).toFixed(digits))
  return `${value < 0 ? '' : '+'}${value.toFixed(digits)}%`
}

function range([low, high]: [number, number]): string {
  return `${percent(low, 0)} to ${percent(high, 0)}`
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}
