// Checks the memory of a saved recording. Times don't depend on it, so if it is damaged it is unknown.

import {
  MAX_GROUPS,
  MAX_HISTORY_POINTS,
  MAX_MEMORY_STEPS,
  RESOURCE_KINDS,
  type Memory,
} from '../../model/memory.js'
import { MAX_STACK_FRAMES } from '../../model/stack.js'
import {
  having,
  isStackFrame,
  isWhole,
  isWord,
  optional,
  shortListOf,
  type Check,
} from './saved-values.js'

export const MEMORY_LOSS_NOTE = "The file's memory figures were damaged, and are left out."

/** The state before frame 0 is that of frame -1. */
const isFrame: Check = (value) => value === -1 || isWhole(value)
const tupleOf =
  (...checks: Check[]): Check =>
  (value) =>
    Array.isArray(value) && checks.every((check, index) => check(value[index]))

const areGroups = shortListOf(
  having({
    kind: (kind) => RESOURCE_KINDS.some((known) => known === kind),
    name: isWord,
    count: isWhole,
    bytes: isWhole,
    stack: shortListOf(isStackFrame, MAX_STACK_FRAMES),
    history: optional(shortListOf(tupleOf(isFrame, isWhole, isWhole), MAX_HISTORY_POINTS)),
  }),
  MAX_GROUPS,
)
const isMemory = having({
  bytes: isWhole,
  peakBytes: isWhole,
  groups: areGroups,
  frames: tupleOf(isFrame, isFrame),
  totals: shortListOf(tupleOf(isFrame, isWhole), MAX_MEMORY_STEPS + 1),
  loss: optional(having({ frame: isFrame, bytes: isWhole, groups: areGroups })),
})

export function readMemory(saved: unknown): Memory | undefined {
  return isMemory(saved) ? (saved as Memory) : undefined
}
