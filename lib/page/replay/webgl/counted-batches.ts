// A counted draw goes to our target, and leaves its own undrawn. So a vertex shader that reads such a
// target, as that of GPU particles does, is counted in a later replay. Pure.

import { CannotReplay } from '../frame.js'
import type { Call } from './calls.js'
import type { DrawState } from './draw-states.js'
import type { GlTarget } from './target.js'

/** They are replayed in one task, each from the start of the frame. */
const MAX_BATCHES = 8

/** Whether the draw's vertex shader samples any of those resources. */
type ReadsAny = (state: DrawState, resources: Set<string>) => boolean

/** The draws that each replay counts. Those of one visit to a target stay together, as they share its depth. */
export function countedBatches(
  calls: Call[],
  keys: Set<string>,
  readsAny: ReadsAny,
): Set<DrawState>[] {
  const batches = [new Set<DrawState>()]
  /** All that was drawn or copied to since the batch began. */
  const spoiled = new Set<string>()
  let visit: { target?: GlTarget; states: Set<DrawState> } = { states: new Set() }
  for (const { work, effect, texture } of calls) {
    if (work?.drawing && work.state && keys.has(work.key)) {
      if (work.target !== visit.target) visit = { target: work.target, states: new Set() }
      if (!visit.states.has(work.state) && readsAny(work.state, spoiled)) {
        for (const state of visit.states) batches.at(-1)!.delete(state)
        batches.push(new Set(visit.states))
        spoiled.clear()
      }
      visit.states.add(work.state)
      batches.at(-1)!.add(work.state)
    }
    const isUpload = texture && !work
    if (visit.target && !isUpload) for (const id of effect?.written ?? []) spoiled.add(id)
  }
  if (batches.length > MAX_BATCHES)
    throw new CannotReplay('too many of its passes take their vertices from an earlier one')
  return batches
}
