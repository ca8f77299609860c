// What a comparison's table rests on, and what would settle whatever it leaves open.

import { openRows } from '../../analysis/diff/overall.js'
import type { Change, DiffReport, TotalChange } from '../../analysis/diff/types.js'
import { formatWhole } from '../numbers.js'
import { jumpLines } from './live.js'
import { labelOf, percent, plural, range, type Quote } from './words.js'

const ADVISED_RUNS = 3
const MAX_EDITS = 10

export function noteLines(report: DiffReport, quote: Quote): string[] {
  const { live, totals, scopes, checks, verdict } = report
  const compared = totals.filter(({ baseRuns, headRuns }) => baseRuns && headRuns)
  const lines = editLines(report, quote)
  if (live) {
    lines.push(
      `The pages took turns for ${formatWhole(live.frames)} frames each, in ${plural(live.loads, 'load')}.`,
      ...jumpLines(live),
    )
  } else lines.push(...compared.flatMap((total) => runLines(total, quote)))
  const open = openRows(totals, scopes)
  if (checks.includes('gpu') && verdict === 'inconclusive') {
    const runs = Math.min(...compared.map(({ baseRuns, headRuns }) => Math.min(baseRuns, headRuns)))
    const advice = live ? 'give it more --seconds, or a quieter machine.' : advise(open, runs)
    lines.push(`To settle what is inconclusive, ${advice}`)
  }
  return lines
}

function editLines({ scopes }: DiffReport, quote: Quote): string[] {
  const edited = scopes.filter(({ editedFrom }) => editedFrom)
  const changed = edited.filter(({ verdict }) => verdict !== 'same')
  const lines = changed.slice(0, MAX_EDITS).map(({ path, context, editedFrom }) => {
    const [now, before] = [path, editedFrom!].map((names) => labelOf(names, context, quote))
    const how = now === before ? 'has another shader than in the base' : `is the base's ${before}`
    return `Matched through an edit: ${now} ${how}.`
  })
  const rest = edited.length - lines.length
  if (rest === 0) return lines
  return [
    ...lines,
    `Matched through an edit: ${plural(rest, lines.length > 0 ? 'more scope' : 'unchanged scope')}.`,
  ]
}

function runLines({ context, baseRuns, headRuns, shared }: TotalChange, quote: Quote): string[] {
  const prefix = context === null ? '' : `${quote(context)}: `
  return [
    `${prefix}${plural(baseRuns, 'run')} of base, ${headRuns} of head.`,
    prefix + describeShared(shared),
  ]
}

function describeShared(shared: TotalChange['shared']): string {
  if (!shared) return "There are too few scopes to distinguish the machine's drift from a change."
  const moved = `Most scopes moved together by ${percent(shared.change, 1)} (${range(shared.interval)})`
  return shared.isDrift
    ? `${moved}; taken out as the machine's drift.`
    : `${moved}, which is more than the machine's noise explains.`
}

function advise(open: Change[], runs: number): string {
  const compare = 'let compare run the two pages live'
  if (runs < ADVISED_RUNS) return `record at least ${ADVISED_RUNS} runs a side, or ${compare}.`
  const needed = open.map(({ runsNeeded }) => runsNeeded).filter((count) => count !== null)
  if (needed.length === 0 && open.length > 0) {
    return `${compare}, or use a higher --threshold: a few more runs would not be enough.`
  }
  const count = needed.length > 0 ? needed.reduce((most, count) => Math.max(most, count)) : runs * 2
  return `${compare}, or record about ${count} runs a side.`
}
