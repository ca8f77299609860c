// Checks the failed draws of a saved recording.

import { MAX_FAILED_DRAWS, type FailedDraws } from '../../model/failed-draws.js'
import { MAX_STACK_FRAMES } from '../../model/stack.js'
import {
  having,
  isPath,
  isStackFrame,
  isWhole,
  isWord,
  optional,
  shortListOf,
} from './saved-values.js'

export const FAILED_DRAWS_LOSS_NOTE =
  "Some of the file's failed draws were damaged or over a limit, and are left out."

const isFailedDraws = having({
  path: (path) => path === null || isPath(path),
  call: isWord,
  error: optional(isWord),
  reason: (reason) => reason === null || isWord(reason),
  count: isWhole,
  frames: isWhole,
  failedFrames: optional(isWhole),
  stack: shortListOf(isStackFrame, MAX_STACK_FRAMES),
})

/** `onLoss` is called if any is left out. */
export function readFailedDraws(saved: unknown, onLoss: () => void): FailedDraws[] | undefined {
  if (saved === undefined) return undefined
  const all = Array.isArray(saved) ? saved : [null]
  const sound = all.filter(isFailedDraws).slice(0, MAX_FAILED_DRAWS)
  if (sound.length < all.length) onLoss()
  return sound
}
