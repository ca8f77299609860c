// The result of a comparison in words: what changed, and whether that passes.

import type { Change, Check, DiffReport } from '../../analysis/diff/types.js'
import { formatMs } from '../numbers.js'
import { labelOf, percent, plural, range, type Quote } from './words.js'

const MAX_SCOPES = 3

const isChanged = ({ verdict }: Change) => verdict === 'slower' || verdict === 'faster'

/** A line for each time that is known to have changed. Scopes stand in for a total that is not. */
export function resultLines(report: DiffReport, quote: Quote): string[] {
  const { totals, scopes, cpu, floorMs } = report
  const line = (row: Change, where: string) =>
    `Head is ${row.verdict} ${where}: ${figuresOf(row, floorMs)}.`
  const of = ({ context }: { context: string | null }) =>
    context === null ? '' : ` for ${quote(context)}`
  const isShownByTotal = (scope: (typeof scopes)[number]) =>
    totals.some(({ context, verdict }) => context === scope.context && verdict === scope.verdict)
  const lines = [
    ...totals.filter(isChanged).map((row) => line(row, `on the GPU${of(row)}`)),
    ...cpu.filter(isChanged).map((row) => line(row, `on the CPU${of(row)}`)),
    ...scopes
      .filter((scope) => isChanged(scope) && !isShownByTotal(scope))
      // Time may only have moved to a scope that is still in doubt.
      .filter(() => report.verdict !== 'inconclusive')
      .slice(0, MAX_SCOPES)
      .map((row) => line(row, `in ${labelOf(row.path, row.context, quote)}`)),
  ]
  if (lines.length > 0) return lines
  return totals
    .filter(({ baseRuns, headRuns }) => baseRuns && headRuns)
    .map(
      (row) =>
        `No change of over ${limitOf(report)} was shown${of(row)}. On the GPU: ${figuresOf(row, floorMs)}.`,
    )
}

function figuresOf({ baseMs, headMs, change, interval }: Change, floorMs: number): string {
  const times = `${formatMs(baseMs!)} to ${formatMs(headMs!)} ms a frame`
  return change === null || baseMs! < floorMs
    ? times
    : `${times}, ${percent(change, 1)} (${range(interval!)})`
}

/** One statement of a headline. */
export interface Claim {
  text: string
  /** What also holds, and may follow it after "and". */
  aside?: string
}

export function headlineOf(report: DiffReport): string {
  return claimsOf(report)
    .map(({ text, aside }) => (aside ? `${text}, and ${aside}` : text))
    .join('. ')
}

/** What fails comes first, then what got better, and doubt last. */
export function claimsOf(report: DiffReport): Claim[] {
  const { verdict, cpu, budgets, amountBudgets, checks, failed } = report
  const broken = [...budgets, ...amountBudgets].filter(({ isBroken }) => isBroken).length
  const cpuGain = cpu.find((row) => row.verdict === 'faster')
  const hasCpuResult = failed.includes('cpu') || cpuGain !== undefined
  const gpu = checks.includes('gpu') && gpuWords(report, hasCpuResult)
  const isGpuFirst = verdict === 'slower' || (verdict === 'faster' && !failed.includes('cpu'))
  const times =
    isGpuFirst || !cpu.some(isChanged) ? [gpu, cpuWords(report)] : [cpuWords(report), gpu]
  const hasPassed = (check: Check) => checks.includes(check) && !failed.includes(check)
  const passes = [
    hasPassed('counts') && 'No count went up',
    hasPassed('memory') && "Memory didn't go up",
  ]
  const hasSlowed = failed.includes('gpu') || failed.includes('cpu')
  return [
    broken && `${plural(broken, 'budget')} broken`,
    failed.includes('counts') && 'Counts went up',
    failed.includes('memory') && 'Memory went up',
    ...(hasSlowed ? [...times, ...passes] : [...passes, ...times]),
  ].flatMap((claim) => (typeof claim === 'string' ? { text: claim } : claim || []))
}

function limitOf({ threshold }: DiffReport): string {
  return `${Number((threshold * 100).toPrecision(6))}%`
}

function gpuWords(report: DiffReport, hasCpuResult: boolean): string | Claim {
  const { verdict, scopes, totals } = report
  const limit = limitOf(report)
  const count = (wanted: Change['verdict']) => scopes.filter((row) => row.verdict === wanted).length
  const regressed = `scope ${count('inconclusive') ? 'was shown to regress' : 'regressed'} by over ${limit}`
  if (verdict === 'same') return `No ${regressed}`
  if (verdict === 'slower') {
    return `Slower: ${count('slower') ? plural(count('slower'), 'scope') : 'the total'} regressed by over ${limit}`
  }
  if (verdict === 'inconclusive') {
    const doubt = `can't show or rule out a regression of ${limit}`
    return hasCpuResult ? `On the GPU, these runs ${doubt}` : `Inconclusive: these runs ${doubt}`
  }
  const total = totals.find((row) => row.verdict === 'faster')
  const gain = total
    ? `GPU time fell by ${sizeOf(total)}`
    : `${plural(count('faster'), 'scope')} improved`
  const heirs =
    count('slower') && `${plural(count('slower'), 'scope')} took on some of what was removed`
  return { text: `Faster: ${gain}`, aside: heirs || `no ${regressed}` }
}

function cpuWords(report: DiffReport): string | false {
  const { cpu, checks } = report
  if (!checks.includes('gpu') && !checks.includes('cpu')) return false
  const having = (wanted: Change['verdict']) => cpu.find(({ verdict }) => verdict === wanted)
  const [slower, faster] = [having('slower'), having('faster')]
  if (slower) {
    const unchecked = checks.includes('cpu') ? '' : ', which only --fail-on cpu fails'
    return `Slower on the CPU by ${sizeOf(slower)}${unchecked}`
  }
  if (faster) return `Faster on the CPU by ${sizeOf(faster)}`
  if (!checks.includes('cpu')) return false
  return having('inconclusive')
    ? 'CPU time in frames was not shown to change'
    : "CPU time in frames didn't go up"
}

function sizeOf({ change, changeMs }: Change): string {
  const isInformative = change !== null && change < 1
  return isInformative
    ? `${Math.round(Math.abs(change) * 100)}%`
    : `${formatMs(Math.abs(changeMs))} ms a frame`
}
