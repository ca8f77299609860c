// The wording of changed counts and memory, and of their budgets.

import type { AmountBudget, CountChange, DiffReport } from '../../analysis/diff/types.js'
import { formatBytes } from '../../model/bytes.js'
import type { CountName } from '../../model/counters.js'
import { TRAFFIC_NAMES } from '../../model/fixes.js'
import { formatWhole } from '../numbers.js'
import { formatCodeLine } from '../scope-info-text.js'
import { shortened } from '../terminal-text.js'
import { labelOf, type Quote } from './words.js'

const MAX_SCOPES = 12
const MAX_RESOURCES = 5
const NOUNS = {
  draws: 'draws',
  primitives: 'primitives',
  uploadBytes: 'uploads',
  compiles: 'compiles',
  shadedPixels: 'shaded pixels',
  loadedBytes: 'loaded',
  storedBytes: 'stored',
}

export function amountSections(
  { counts, memory }: DiffReport,
  quote: Quote,
): { title: string; items: string[] }[] {
  const byScope = new Map<string, CountChange[]>()
  for (const change of counts) {
    const label = labelOf(change.path, change.context, quote)
    byScope.set(label, [...(byScope.get(label) ?? []), change])
  }
  // What fails a check is never among the lines cut.
  const hasMore = (changes: CountChange[]) =>
    Number(changes.some(({ verdict }) => verdict === 'more'))
  const scopes = [...byScope].sort(([, a], [, b]) => hasMore(b) - hasMore(a))
  const scopeLines = scopes.slice(0, MAX_SCOPES).map(([label, changes]) => {
    const words = changes.map(
      ({ count, base, head }) => `${NOUNS[count]} ${fromTo(count, base, head)}`,
    )
    const { verdict } = changes[0]
    return `${label}${verdict === 'added' || verdict === 'removed' ? ` (${verdict})` : ''}: ${words.join(', ')}`
  })
  if (scopes.length > MAX_SCOPES) scopeLines.push(`and ${scopes.length - MAX_SCOPES} more scopes`)
  return [
    ...(scopes.length > 0
      ? [{ title: 'Counts changed, in the average frame', items: scopeLines }]
      : []),
    ...memory
      .filter(({ verdict }) => verdict !== 'same')
      .map(({ context, baseBytes, headBytes, resources }) => ({
        title: `Memory${context === null ? '' : ` of ${quote(context)}`} went from ${fromTo('memory', baseBytes, headBytes)}`,
        items: resources.slice(0, MAX_RESOURCES).map(({ kind, name, stack: [frame], ...sides }) => {
          const place = frame ? `, made at ${quote(formatCodeLine(frame))}` : ''
          return `${kind} ${quote(shortened(name))}: ${fromTo('memory', sides.baseBytes, sides.headBytes)}${place}`
        }),
      })),
  ]
}

export function amountBudgetLines({ amountBudgets }: DiffReport, quote: Quote): string[] {
  return amountBudgets.map(({ path, context, count, head, limit, isBroken }) => {
    const [used, allowed] = distinctly(count, head, limit)
    const words =
      count === 'memory'
        ? `memory${context === null ? '' : ` of ${quote(context)}`} reaches ${used} of ${allowed}`
        : `${labelOf([path!], context, quote)} has ${used} of ${allowed} ${NOUNS[count]} in its ${TRAFFIC_NAMES.some((name) => name === count) ? 'frozen' : 'worst'} frame`
    return `${isBroken ? 'Over' : 'Within'} budget: ${words}.`
  })
}

function fromTo(count: CountName | 'memory', base: number, head: number): string {
  return distinctly(count, base, head).join(' to ')
}

/** Rounded, unless two that differ would then read the same. */
function distinctly(count: AmountBudget['count'], ...amounts: number[]): string[] {
  const isBytes = count === 'memory' || count.endsWith('Bytes')
  const [first, second] = amounts.map((amount) =>
    isBytes
      ? formatBytes(amount)
      : formatWhole(amount < 100 ? Number(amount.toPrecision(3)) : Math.round(amount)),
  )
  if (first !== second || amounts[0] === amounts[1]) return [first, second]
  return amounts.map((amount) => formatWhole(amount) + (isBytes ? ' B' : ''))
}
