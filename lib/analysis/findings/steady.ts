// A finding for each stall that is in every frame, and takes enough of it to matter.

import { NS_PER_MS } from '../../model/recording.js'
import type { Finding, Pace } from '../report-types.js'
import {
  LATE_FRAME_NS,
  STEADY_SHARES,
  LEAST_STEADY_NS,
  LEAST_STEADY_UPLOAD_BYTES,
} from '../thresholds.js'
import { groupAlike } from './alike.js'
import type { ChargedFrame, Usual } from './blame.js'
import type { Charge } from './charges.js'
import { toFinding, type Setting } from './wording.js'

/** By the key of each one's charge. */
export function steadyFindings(
  frames: ChargedFrame[],
  { usualNs, chargesNs }: Usual,
  pace: Pace | null,
  setting: Setting,
): Map<string, Finding> {
  const isLate = pace
    ? !['display', 'display or work', 'page'].includes(pace.limit)
    : usualNs > LATE_FRAME_NS
  const frameNs = Math.max(pace ? pace.intervalMs * NS_PER_MS : usualNs, isLate ? 0 : 1e9 / 60)
  const matters = ({ kind, ns, bytes }: Charge) => {
    if (kind === 'script')
      return isLate && pace?.limit !== 'gpu' && ns >= frameNs * STEADY_SHARES.script
    const leastNs = Math.max(
      LEAST_STEADY_NS,
      frameNs * (isLate ? STEADY_SHARES.late : STEADY_SHARES.keepingUp),
    )
    return ns >= leastNs || bytes >= LEAST_STEADY_UPLOAD_BYTES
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
