// Finds what some edits save, from rounds of replays beside the unaltered frame.

import { estimate } from '../../analysis/why/estimate.js'
import { type Edit, UNALTERED } from '../../model/edits.js'
import { median } from '../../model/statistics.js'
import type { Estimate } from '../../model/why.js'
import type { RemoteFrame } from '../replay/remote-frame.js'
import type { Wait } from './study-scopes.js'

/** One question keeps the page busy for about so long. */
const BATCH_MS = 250

export interface Timed {
  frameMs: number
  /** For each edit: its saving, why it can't be made, or null if it changes no call. */
  savings: (Estimate | string | null)[]
}

/** `needsMore` is asked of each saving, once it has the fewest rounds that give one. Savings are against `baseline`. */
export async function timeEdits(
  frame: RemoteFrame,
  edits: Edit[],
  wait: Wait,
  needsMore: (saved: Estimate, so: { frameMs: number; rounds: number; spentMs: number }) => boolean,
  baseline: Edit = UNALTERED,
): Promise<Timed> {
  const startMs = performance.now()
  const unalteredMs: number[] = []
  /** Of each round's own frame, as the machine's speed drifts. */
  const savedShares = edits.map((): number[] => [])
  const faults = new Map<number, string | null>()
  let stepMs = 0
  const savedBy = (at: number) =>
    estimate(
      savedShares[at].map((share) => share * median(unalteredMs)),
      stepMs,
    )
  for (let open = edits.map((_, at) => at); open.length > 0;) {
    const batch = [baseline, ...open.map((at) => edits[at])]
    const { outcomes, roundsMs, ...rest } = await wait(frame.time(batch, BATCH_MS))
    stepMs = rest.stepMs
    unalteredMs.push(...roundsMs.map(([ms]) => ms!))
    open = open.filter((at, place) => {
      const outcome = outcomes[place + 1]
      if (outcome !== true) return void faults.set(at, outcome || null)
      const rounds = savedShares[at].push(
        ...roundsMs.map((round) => (round[0]! - round[place + 1]!) / (round[0] || stepMs)),
      )
      const saved = savedBy(at)
      return (
        !saved ||
        needsMore(saved, {
          frameMs: median(unalteredMs),
          rounds,
          spentMs: performance.now() - startMs,
        })
      )
    })
  }
  return {
    frameMs: median(unalteredMs),
    savings: edits.map((_, at) => (faults.has(at) ? faults.get(at)! : savedBy(at))),
  }
}
