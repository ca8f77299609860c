// Checks the experiments of a saved recording. Times don't depend on them, so if damaged they are left out.

import { CAUSES, MAX_STUDIED_MATERIALS, MAX_STUDIED_SCOPES, type Why } from '../../model/why.js'
import { isObject } from './loose-json.js'
import {
  having,
  isPath,
  isText,
  isWhole,
  listOf,
  optional,
  shortListOf,
  type Check,
} from './saved-values.js'

export const WHY_LOSS_NOTE = "The file's experiments were damaged, and are left out."

const isNumber: Check = (value) => Number.isFinite(value)
const isEstimate = having({
  ms: isNumber,
  interval: (value) => Array.isArray(value) && value.length === 2 && value.every(isNumber),
})
const EXPERIMENTED: Record<string, Check> = {
  saved: isEstimate,
  cause: (value) => value === null || CAUSES.some((cause) => cause === value),
  parts: (value) => isObject(value) && Object.values(value).every(isEstimate),
}
const isWhy = having({
  frameMs: isNumber,
  cpuMs: isNumber,
  isCpuBound: (value) => typeof value === 'boolean',
  scopes: shortListOf(
    having({
      ...EXPERIMENTED,
      path: isPath,
      rounds: isWhole,
      coverage: optional(having({ pixels: isWhole, layers: isNumber })),
      materials: optional(
        shortListOf(having({ ...EXPERIMENTED, name: isText }), MAX_STUDIED_MATERIALS),
      ),
    }),
    MAX_STUDIED_SCOPES,
  ),
  resolution: optional(having({ from: isNumber, to: isNumber, saved: isEstimate })),
  antialiasing: optional(having({ saved: isEstimate })),
  notes: listOf(isText),
})

export function readWhy(saved: unknown): Why | undefined {
  if (!isWhy(saved)) return undefined
  const why = saved as Why
  const isBacked = why.scopes.every(
    ({ cause, parts, coverage }) => !cause || (parts[cause] && (cause !== 'overdraw' || coverage)),
  )
  return isBacked ? why : undefined
}
