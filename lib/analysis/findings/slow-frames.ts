// A finding for each thing that made frames slow.

import type { Finding } from '../report-types.js'
import { LEAST_FINDING_NS } from '../thresholds.js'
import { groupAlike } from './alike.js'
import type { Blamed, Usual } from './blame.js'
import type { Charge } from './charges.js'
import { toFinding, type Setting } from './wording.js'

const MAX_FRAMES_LISTED = 20

/** By the key of each one's charge. */
export function slowFrameFindings(
  blamed: Blamed[],
  { chargesNs }: Usual,
  setting: Setting,
): Map<string, Finding> {
  const byFrame = new Map<number, Charge[]>()
  for (const { number, charge } of blamed) {
    if (!byFrame.has(number)) byFrame.set(number, [])
    byFrame.get(number)!.push(charge)
  }
  const byKey = new Map<string, { charge: Charge; number: number }[]>()
  for (const [number, charges] of byFrame) {
    const rare = charges.filter(({ key }) => !chargesNs.has(key))
    for (const charge of [
      ...groupAlike(rare),
      ...charges.filter(({ key }) => chargesNs.has(key)),
    ]) {
      const usualNs = chargesNs.get(charge.key) ?? 0
      const leastNs = Math.max(LEAST_FINDING_NS, usualNs)
      const delayNs = charge.ns + (charge.kind === 'upload' ? charge.asideNs : 0)
      if (delayNs - usualNs < leastNs) continue
      if (!byKey.has(charge.key)) byKey.set(charge.key, [])
      byKey.get(charge.key)!.push({ charge, number })
    }
  }
  const findings = [...byKey].map(([key, cases]): [string, Finding] => {
    cases.sort((a, b) => b.charge.ns - a.charge.ns)
    const others = cases.length > 1 ? ` and ${cases.length - 1} more` : ''
    const occasion = { when: 'slow frames', words: `frame ${cases[0].number}${others}` } as const
    const frames = cases.slice(0, MAX_FRAMES_LISTED).map(({ number }) => number)
    return [key, { ...toFinding(cases[0].charge, occasion, setting), frames }]
  })
  return new Map(findings)
}
