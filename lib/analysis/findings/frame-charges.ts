// The stalls of each frame, and what its scopes' times on the GPU add to those.

import type { Job } from '../../model/job.js'
import { PRIMITIVES } from '../../model/counters.js'
import { hasUsableGpuTimes, rootRows, type Recording, type Root } from '../../model/recording.js'
import { placeTree } from '../../model/scope-info.js'
import { median, sum } from '../../model/statistics.js'
import type { ChargedFrame } from './blame.js'
import { chargesOf, keyOf, type Charge } from './charges.js'
import { totalOf } from './counted-rows.js'
import { chargeFirstDraws } from './first-draws.js'
import { stallsInTheWay, type TimedFrame, type UsualTimes } from './frame-times.js'
import { findSpikes, mergeScatteredSpikes } from './gpu-spikes.js'
import { TimesByScope, type ScopeTimes } from './scope-times.js'

const MORE_WORK_RATIO = 1.5

export class FrameCharges {
  readonly #recording: Recording
  readonly #times: TimesByScope

  constructor(recording: Recording) {
    this.#recording = recording
    this.#times = new TimesByScope(recording.facts!.timer === 'sync')
  }

  /** Without this, no time on the GPU is charged to anything. */
  *readScopes(): Job<void> {
    const { spans, facts } = this.#recording
    if (!hasUsableGpuTimes(facts!)) return
    for (const [{ number }, row] of rootRows(this.#recording)) {
      if (number !== undefined) this.#times.add(spans, row)
      yield
    }
  }

  withFirstDraws(
    root: Root,
    row: number,
  ): { charges: Map<string, Charge>; firstDraws: Set<ScopeTimes> } {
    const { causes = {} } = this.#recording.facts!
    const charges = chargesOf(root, causes)
    for (const { cause, isFirstDraw } of hasUsableGpuTimes(this.#recording.facts!)
      ? []
      : (root.stalls ?? []))
      if (isFirstDraw) charges.get(keyOf(causes[cause]))!.isUntimed = true
    return { charges, firstDraws: chargeFirstDraws(root, row, causes, this.#times.top, charges) }
  }

  *chargeAll(frames: TimedFrame[], { slowNs }: UsualTimes): Job<ChargedFrame[]> {
    const { spans, facts, overlaps } = this.#recording
    const search = {
      times: this.#times,
      places: placeTree(facts!.scene),
      frameCount: frames.length,
    }
    const usualCpuNs = median(frames.map(({ row }) => spans.cpuNs(row)))
    const primitivesIn = (row: number) => totalOf(spans, row, PRIMITIVES)
    const ofUsualWork: Map<string, Charge>[] = []
    let usualPrimitives: number | undefined
    const charged: (ChargedFrame & { firstDraws: Set<ScopeTimes> })[] = []
    for (const frame of frames) {
      const stalls = stallsInTheWay(frame.root, facts!.causes ?? {})
      charged.push({ ...frame, ...this.withFirstDraws({ ...frame.root, stalls }, frame.row) })
      yield
    }
    const steady = usualCharges(charged)
    // A rare round trip may have left the GPU idle in the scope before it. A read-back has its own.
    const isBusyWait = ({ kind, key, causes }: Charge) =>
      kind === 'blocking-call' &&
      (steady.has(key) || /^(readPixels|getBuffer)/.test(causes[0].call ?? ''))
    for (const { row, root, tookNs, charges, firstDraws } of charged) {
      const all = [...charges.values()]
      // A pass's time there may hold the end of its pipeline's compiling.
      const isCompiling = overlaps && all.some(({ kind }) => kind === 'compile')
      if (!(tookNs > slowNs) || !this.#times.scopesIn.has(row) || isCompiling) continue
      const waitsNs = sum(all.filter(isBusyWait).map(({ ns }) => ns))
      const mayHoldIdleTime = !overlaps && facts!.timer !== 'sync'
      const idleNs = !mayHoldIdleTime ? 0 : Math.max(spans.cpuNs(row) - usualCpuNs - waitsNs, 0)
      // Until the engine was found, a scope may be rare only by its name.
      const hasEarlyNames = root.number! < (facts!.firstNamedFrame ?? -Infinity)
      usualPrimitives ??= median(frames.map((frame) => primitivesIn(frame.row)))
      const hasMoreWork =
        primitivesIn(row) > usualPrimitives * MORE_WORK_RATIO || charges.has('resize')
      if (!hasMoreWork) ofUsualWork.push(charges)
      for (const spike of findSpikes(search, row, { firstDraws, idleNs, hasMoreWork })) {
        if (!hasEarlyNames || spike.asideNs > 0 || spike.kind === 'machine')
          charges.set(spike.key, spike)
      }
      yield
    }
    mergeScatteredSpikes(ofUsualWork)
    return charged
  }
}

/** Only those that most frames have. */
export function usualCharges(frames: ChargedFrame[]): Map<string, number> {
  const byKey = new Map<string, Charge[]>()
  for (const charge of frames.flatMap(({ charges }) => [...charges.values()])) {
    if (!byKey.has(charge.key)) byKey.set(charge.key, [])
    byKey.get(charge.key)!.push(charge)
  }
  const common = [...byKey].filter(([, charges]) => charges.length > frames.length / 2)
  return new Map(common.map(([key, charges]) => [key, median(charges.map(({ ns }) => ns))]))
}
