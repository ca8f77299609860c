// The time from the navigation to the first frame, and what filled it.

import { NS_PER_MS, type Recording } from '../../model/recording.js'
import { sum } from '../../model/statistics.js'
import { canPlaceFrames, finishNs } from '../pace.js'
import type { Finding, Report } from '../report-types.js'
import { LEAST_LOADING_NS } from '../thresholds.js'
import { groupAlike } from './alike.js'
import { addAside, addUp, type Charge } from './charges.js'
import type { TimedFrame } from './frame-times.js'
import { toFinding, type Setting } from './wording.js'

/** `charges` are those of the first frame, and of whatever was drawn before it. */
export function explainLoad(
  { spans, facts }: Recording,
  { root, row }: TimedFrame,
  charges: Charge[],
  setting: Setting,
): { times: Report['load']; findings: Finding[] } {
  const frameNs = canPlaceFrames(facts!)
    ? finishNs(spans, row, true) - spans.cpuStartNs[row]
    : Math.max(spans.cpuNs(row), spans.gpuNs(row))
  const loadNs = root.loadNs! + frameNs
  const byKey = new Map<string, Charge[]>()
  for (const charge of charges) byKey.set(charge.key, [...(byKey.get(charge.key) ?? []), charge])
  const totals = groupAlike([...byKey.values()].map(addUp))

  // WebGPU's process works beside everything else, and can have held up only the time that is left.
  const backgroundOf = ({ causes }: Charge) =>
    sum(causes.map(({ backgroundNs = 0 }) => backgroundNs))
  const restNs = Math.max(loadNs - sum(totals.map(({ ns }) => ns)), 0)
  const backgroundShare = Math.min(restNs / sum(totals.map(backgroundOf)), 1) || 0
  const filledNs = sum(totals.map((charge) => charge.ns + backgroundOf(charge) * backgroundShare))
  for (const charge of totals) addAside(charge, backgroundOf(charge) * backgroundShare)
  const unexplainedNs = Math.max(loadNs - filledNs, 0)
  return {
    times: { firstFrameMs: loadNs / NS_PER_MS, unexplainedMs: unexplainedNs / NS_PER_MS },
    findings: totals
      .filter(({ ns, asideNs }) => Math.max(ns, asideNs) >= Math.max(LEAST_LOADING_NS, loadNs / 20))
      .map((charge) => toFinding(charge, { when: 'loading', words: '' }, setting)),
  }
}
