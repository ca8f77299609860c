// Groups compiles or uploads that come together, since none of 150 programs is the cause alone.

import { sum } from '../../model/statistics.js'
import { addUp, type Charge } from './charges.js'

const FEWEST_IN_GROUP = 4
/** One with this much of its group's time stands alone. */
const STANDOUT_SHARE = 0.4

/** `charges` have different keys. */
export function groupAlike(charges: Charge[]): Charge[] {
  const slowestFirst = [...charges].sort((a, b) => b.ns - a.ns)
  const groups = (['compile', 'upload'] as const).map((kind) => {
    const ofKind = slowestFirst.filter((charge) => charge.kind === kind)
    const totalNs = sum(ofKind.map(({ ns }) => ns))
    const group = ofKind.filter(({ ns }) => ns < totalNs * STANDOUT_SHARE)
    return group.length >= FEWEST_IN_GROUP ? group : []
  })
  const grouped = new Set(groups.flat())
  return [
    ...slowestFirst.filter((charge) => !grouped.has(charge)),
    ...groups.flatMap((group) => (group[0] ? { ...addUp(group), key: `${group[0].kind}s` } : [])),
  ]
}
