// Reads `--budget` and `--fail-on`.

import { CHECKS, type AmountBudget, type Check } from '../../analysis/diff/types.js'
import { BYTE_UNITS } from '../../model/bytes.js'
import { REPORTED_COUNTS } from '../../model/counters.js'
import { TRAFFIC_NAMES } from '../../model/fixes.js'
import type { GivenBudget } from '../compare/compare-sides.js'
import { amount } from './option-values.js'

const COUNTS = [...REPORTED_COUNTS, ...TRAFFIC_NAMES]

export function parseBudget(text: string): GivenBudget {
  // A name may hold an = too.
  const cut = text.lastIndexOf('=')
  const [path, limit] = [text.slice(0, Math.max(cut, 0)), text.slice(cut + 1)]
  const limitMs = amount(limit, 'ms')
  const time = path && limitMs < Infinity ? { path, limitMs } : undefined
  const given = { time, amount: amountBudget(path, limit) }
  if (given.time || given.amount) return given
  throw new Error(
    "It must be a path and milliseconds, in quotes for the shell: 'frame>shadows=2.5'. " +
      `Or a count, as in 'frame:draws=200' (${COUNTS.join(', ')}), or 'memory=64MB'.`,
  )
}

function amountBudget(target: string, text: string): AmountBudget | undefined {
  if (target.trim() === 'memory') {
    // With no unit it is milliseconds.
    const limit = /b\s*$/i.test(text) ? bytes(text) : NaN
    return limit < Infinity ? { path: null, count: 'memory', limit } : undefined
  }
  const cut = target.lastIndexOf(':')
  const count = COUNTS.find((name) => name === target.slice(cut + 1).trim())
  const limit = count?.endsWith('Bytes') ? bytes(text) : amount(text, '')
  return count && cut > 0 && limit < Infinity
    ? { path: target.slice(0, cut), count, limit }
    : undefined
}

/** NaN unless it is a number, with a unit or none. */
function bytes(text: string): number {
  const plain = text.trim().toUpperCase().replace('IB', 'B')
  const amounts = BYTE_UNITS.map((unit, step) => amount(plain, unit) * 1024 ** step)
  return amounts.find((each) => each >= 0) ?? NaN
}

export function parseChecks(text: string): Check[] {
  const checks = text.split(',').map((word) => CHECKS.find((check) => check === word.trim()))
  if (!checks.includes(undefined)) return checks as Check[]
  throw new Error(`It must be some of ${CHECKS.join(', ')}, joined by commas.`)
}
