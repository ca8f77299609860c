// A finding for each stall that is in every frame, and takes enough of it to matter.

import { NS_PER_MS } from '../../model/recording.js'
import type { Finding, Pace } from '../report-types.js'
import { groupAlike } from './alike.js'
import type { ChargedFrame, Usual } from './blame.js'
import type { Charge } from './charges.js'
import { toFinding, type Setting } from './wording.js'

/** A shorter stall is not worth a finding, whatever its share of the frame. */
const LEAST_NS = 2e6
/** Of the frame's time, for a page that keeps up and for one that doesn't. Script is always there. */
const SHARES = { keepingUp: 0.3, late: 0.15, script: 0.35 }
/** This much in every frame is a cost on any machine, however fast this one is. */
const LEAST_BYTES = 4 * 2 ** 20
/** With no verdict, a frame longer than this has missed a 60 Hz display. */
const LATE_NS = 21e6

/** By the key of each one's charge. */
export function steadyFindings(
  frames: ChargedFrame[],
  { usualNs, chargesNs }: Usual,
  pace: Pace | null,
  setting: Setting,
): Map<string, Finding> {
  const isLate = pace
    ? !['display', 'display or work', 'page'].includes(pace.limit)
    : usualNs > LATE_NS
  const frameNs = Math.max(pace ? pace.intervalMs * NS_PER_MS : usualNs, isLate ? 0 : 1e9 / 60)
  const matters = ({ kind, ns, bytes }: Charge) => {
    if (kind === 'script') return isLate && pace?.limit !== 'gpu' && ns >= frameNs * SHARES.script
    const leastNs = Math.max(LEAST_NS, frameNs * (isLate ? SHARES.late : SHARES.keepingUp))
    return ns >= leastNs || bytes >= LEAST_BYTES
  }
  const medians = [...chargesNs.keys()].map((key) => {
    const all = frames.flatMap(({ charges }) => charges.get(key) ?? []).sort((a, b) => a.ns - b.ns)
    return { charge: all[all.length >> 1], count: all.length }
  })
  const counts = new Map(medians.map(({ charge, count }) => [charge.key, count]))
  const charges = groupAlike(medians.map(({ charge }) => charge)).filter(matters)
  return new Map(
    charges.map((charge) => {
      const isInAll = (counts.get(charge.key) ?? 0) >= frames.length * 0.9
      const occasion = {
        when: 'every frame',
        words: isInAll ? 'every frame' : 'most frames',
      } as const
      return [charge.key, toFinding(charge, occasion, setting)]
    }),
  )
}
