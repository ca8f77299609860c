// Checks the stalls of a saved recording. Times don't depend on them, so a bad one is left out, and its
// time reads as unexplained.

import type { Root } from '../../model/recording.js'
import { MAX_STACK_FRAMES } from '../../model/stack.js'
import { MAX_STALLS_IN_FRAME, STALL_KINDS, type Cause } from '../../model/stalls.js'
import { isObject } from './loose-json.js'
import {
  having,
  isPath,
  isStackFrame,
  isText,
  isWhole,
  isWord,
  listOf,
  optional,
  shortListOf,
  type Check,
} from './saved-values.js'

export const STALL_LOSS_NOTE = "Some of the file's stalls were damaged, and are left out."

/** Beside those of the page's calls, a frame has a few from samples. */
const MAX_SAVED_IN_FRAME = 2 * MAX_STALLS_IN_FRAME
/** A year. Sums of these stay finite. */
const MAX_NS = 3.2e16

const isTime: Check = (value) => typeof value === 'number' && Math.abs(value) < MAX_NS
const isAmount: Check = (value) => isTime(value) && (value as number) >= 0
const isSetting: Check = (value) => value === null || isWord(value)

const isCause = having({
  kind: (kind) => STALL_KINDS.some((known) => known === kind),
  subject: isText,
  stack: shortListOf(isStackFrame, MAX_STACK_FRAMES),
  call: optional(isWord),
  firstPath: optional(isPath),
  path: optional(isPath),
  backgroundNs: optional(isAmount),
  differences: optional(shortListOf(having({ name: isText, from: isSetting, to: isSetting }), 100)),
  resource: optional(isWord),
  source: optional(isWord),
  width: optional(isTime),
  height: optional(isTime),
  callees: optional(listOf(isText)),
})
const isStall = having({
  cause: isText,
  atNs: isTime,
  ns: isAmount,
  calls: isWhole,
  bytes: optional(isAmount),
})

/** Returns the sound causes, and takes out of `roots` what is unsound. `onLoss` is called if any is. */
export function readStalls(
  saved: unknown,
  roots: Root[],
  onLoss: () => void,
): Record<string, Cause> | undefined {
  const entries = Object.entries(isObject(saved) ? saved : {})
  const causes = Object.fromEntries(entries.filter(([, cause]) => isCause(cause))) as Record<
    string,
    Cause
  >
  for (const root of roots) {
    for (const name of ['dueNs', 'loadNs'] as const) {
      if (!optional(isTime)(root[name])) delete root[name]
    }
    if (root.stalls === undefined) continue
    const all = Array.isArray(root.stalls) ? root.stalls : [null]
    const sound = all.filter((stall) => isStall(stall) && Object.hasOwn(causes, stall!.cause))
    root.stalls = sound.slice(0, MAX_SAVED_IN_FRAME) as Root['stalls']
    if (root.stalls!.length < all.length) onLoss()
  }
  return isObject(saved) ? causes : undefined
}
