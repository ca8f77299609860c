// Checks the stalls of a saved recording. Times don't depend on them, so a bad one is left out, and its
// time reads as unexplained.

import type { Root } from '../../model/recording.js'
import { MAX_STALLS_IN_FRAME, type Cause } from '../../model/stalls.js'
import { isObject } from './loose-json.js'
import * as schema from './key-schema.js'
import { fits } from './key-schema.js'

export const STALL_LOSS_NOTE = "Some of the file's stalls were damaged, and are left out."

/** Beside those of the page's calls, a frame has a few from samples. */
const MAX_SAVED_IN_FRAME = 2 * MAX_STALLS_IN_FRAME

/** Returns the sound causes, and takes out of `roots` what is unsound. `onLoss` is called if any is. */
export function readStalls(
  saved: unknown,
  roots: Root[],
  onLoss: () => void,
): Record<string, Cause> | undefined {
  const entries = Object.entries(isObject(saved) ? saved : {})
  const causes = Object.fromEntries(
    entries.filter(([, cause]) => fits(schema.stallCause, cause)),
  ) as Record<string, Cause>
  for (const root of roots) {
    for (const name of ['dueNs', 'loadNs', 'callsNs', 'browserNs', 'betweenNs'] as const) {
      if (root[name] !== undefined && !fits(schema.timeNs, root[name])) delete root[name]
    }
    if (root.stalls === undefined) continue
    const all = Array.isArray(root.stalls) ? root.stalls : [null]
    const sound = all.filter(
      (stall) => fits(schema.stall, stall) && Object.hasOwn(causes, stall!.cause),
    )
    root.stalls = sound.slice(0, MAX_SAVED_IN_FRAME) as Root['stalls']
    if (root.stalls!.length < all.length) onLoss()
  }
  return isObject(saved) ? causes : undefined
}
