// A finding for each stall that is in every frame, and takes enough of it to matter.

import { NS_PER_MS } from '../../model/recording.js'
import { isScript } from '../../model/stalls.js'
import { mean, median } from '../../model/statistics.js'
import { isLate } from '../pace.js'
import type { Finding, Pace } from '../report-types.js'
import {
  STEADY_SHARES,
  LEAST_STEADY_NS,
  LEAST_STEADY_UPLOAD_BYTES,
  UNSURE_MISS_RATIO,
} from '../thresholds.js'
import { groupAlike } from './alike.js'
import type { ChargedFrame, Usual } from './blame.js'
import type { Charge } from './charges.js'
import { toFinding, type Setting } from './wording.js'

/** A frame's script beyond so many times its median, and so much more, is a spike and no part of its usual time. */
const SPIKE = { ratio: 3, ns: 10e6 }

/** What one thing costs in a typical frame, and the share of frames that have it. */
export interface TypicalCharge extends Charge {
  presence: number
}

/** Samples are too few for a median, so script has its mean, even if it shows in only some frames. */
export function typicalCharges(frames: ChargedFrame[]): TypicalCharge[] {
  const byKey = new Map<string, Charge[]>()
  for (const charge of frames.flatMap(({ charges }) => [...charges.values()])) {
    if (!byKey.has(charge.key)) byKey.set(charge.key, [])
    byKey.get(charge.key)!.push(charge)
  }
  return [...byKey.values()].flatMap((all) => {
    const presence = all.length / frames.length
    const middle = { ...all.sort((a, b) => a.ns - b.ns)[all.length >> 1], presence }
    if (!isScript(middle)) return presence > 0.5 && middle.kind !== 'machine' ? middle : []
    const usualNs = presence > 0.5 ? median(all.map(({ ns }) => ns)) : 0
    const calm = all.filter(({ ns }) => ns <= usualNs * SPIKE.ratio + SPIKE.ns)
    const perFrame = (figure: 'ns' | 'calls') => mean(calm.map((each) => each[figure])) * presence
    return calm.length > 0 ? { ...middle, ns: perFrame('ns'), calls: perFrame('calls') } : []
  })
}

/** By the key of each one's charge. */
export function steadyFindings(
  typical: TypicalCharge[],
  { usualNs, periodNs }: Usual,
  pace: Pace | null,
  setting: Setting,
): Map<string, Finding> {
  const isBehind = pace ? isLate(pace) : usualNs > periodNs * UNSURE_MISS_RATIO
  const frameNs = Math.max(pace ? pace.intervalMs * NS_PER_MS : usualNs, isBehind ? 0 : periodNs)
  const charges = typical.filter(({ presence }) => presence > 0.5)
  const slowestScript = charges
    .filter(({ kind }) => kind === 'script')
    .sort((a, b) => b.ns - a.ns)[0]
  const matters = (charge: Charge) => {
    const { kind, ns, bytes, habits } = charge
    if (habits?.[0].kind === 'invalidated' || habits?.[0].kind === 'made')
      return ns >= Math.max(LEAST_STEADY_NS, frameNs * STEADY_SHARES.late)
    if (kind === 'script') {
      // Script that holds up the page is named, however it is spread.
      const share =
        pace?.limit === 'cpu' && charge === slowestScript
          ? STEADY_SHARES.late
          : STEADY_SHARES.script
      return isBehind && pace?.limit !== 'gpu' && ns >= frameNs * share
    }
    if (isVideo(charge)) return isBehind && ns >= frameNs * STEADY_SHARES.video
    const share = isBehind ? STEADY_SHARES.late : STEADY_SHARES.keepingUp
    return ns >= Math.max(LEAST_STEADY_NS, frameNs * share) || bytes >= LEAST_STEADY_UPLOAD_BYTES
  }
  const presences = new Map(charges.map(({ key, presence }) => [key, presence]))
  return new Map(
    [...groupAlike(charges.filter((charge) => !isVideo(charge))), ...charges.filter(isVideo)]
      .filter(matters)
      .map((charge) => {
        const words = (presences.get(charge.key) ?? 0) >= 0.9 ? 'every frame' : 'most frames'
        return [charge.key, toFinding(charge, { when: 'every frame', words }, setting)]
      }),
  )
}

export function isVideo({ causes }: Charge): boolean {
  return causes[0]?.source === 'video'
}
