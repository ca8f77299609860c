// Every slow frame with what made it slow, for a timeline. A report lists only the worst.

import { runToEnd } from '../../model/job.js'
import type { Recording } from '../../model/recording.js'
import { blame, type Blamed, type SlowFrame } from './blame.js'
import { FrameCharges, usualCharges } from './frame-charges.js'
import { findUsual, timeFrames } from './frame-times.js'
import { findWithin } from './within.js'

export interface CausedFrame extends SlowFrame {
  /** Slowest first. */
  blamed: Blamed[]
}

/** Only for a recording whose report has slow frames. */
export function slowFramesWithCauses(recording: Recording): CausedFrame[] {
  const frames = timeFrames(recording).filter(({ root }) => root.loadNs === undefined)
  const times = findUsual(frames, recording)
  const charges = new FrameCharges(recording)
  if (frames.some(({ tookNs }) => tookNs > times.slowNs)) runToEnd(charges.readScopes())
  const charged = runToEnd(charges.chargeAll(frames, times))
  const { slow, blamed } = blame(charged, { ...times, chargesNs: usualCharges(charged) })
  findWithin(slow, charged, recording)
  const byNumber = new Map(
    slow
      .filter(({ isLoading }) => !isLoading)
      .map((frame) => [frame.number, { ...frame, blamed: [] as Blamed[] }]),
  )
  for (const each of blamed.toSorted((a, b) => b.extraNs - a.extraNs)) {
    byNumber.get(each.number)?.blamed.push(each)
  }
  return [...byNumber.values()]
}
