// Shares out each slow frame's extra time among the things that cost more in it than they usually do.

import { sum } from '../../model/statistics.js'
import type { Within } from '../report-types.js'
import { FRAMES_AHEAD, LEAST_HELD_NS } from '../thresholds.js'
import { addAside, type Charge } from './charges.js'
import { hasMissedOnCpu, type TimedFrame, type UsualTimes } from './frame-times.js'

const LEAST_BLAMED_NS = 1e6

export interface ChargedFrame extends TimedFrame {
  charges: Map<string, Charge>
}

export interface SlowFrame {
  number: number
  ns: number
  /** Beyond the usual frame's. */
  extraNs: number
  unexplainedNs: number
  within?: Within
  isLoading: boolean
}

export interface Blamed {
  charge: Charge
  number: number
  /** Beyond what it usually costs. */
  extraNs: number
}

/** Time that has been blamed, or may be, and that has not shown in a frame yet. */
interface Debt {
  ns: number
  index: number
  /** Set for work that no timer saw, such as that in WebGPU's own process, which is blamed only for the delays that really follow it. */
  pending?: Blamed
}

export interface Usual extends UsualTimes {
  /** The median frame's, by key. */
  chargesNs: Map<string, number>
}

export function blame(
  frames: ChargedFrame[],
  usual: Usual,
): { slow: SlowFrame[]; blamed: Blamed[] } {
  const slow: SlowFrame[] = []
  const blamed: Blamed[] = []
  let debts: Debt[] = []
  /** The GPU's extra work in each frame, which a later call may have to wait for. */
  const backlogsNs: number[] = []

  frames.forEach((frame, index) => {
    const number = frame.root.number!
    const backlogNs = sum(backlogsNs.slice(-FRAMES_AHEAD))
    const extras = extrasOf(frame, usual, backlogNs)
    backlogsNs.push(sum(extras.map(gpuExtraNs)))
    debts = debts.filter((debt) => index - debt.index <= FRAMES_AHEAD)
    for (const charge of frame.charges.values()) {
      const ns = charge.isUntimed
        ? Infinity
        : sum(charge.causes.map(({ backgroundNs = 0 }) => backgroundNs))
      if (ns === 0) continue
      const known = extras.find((extra) => extra.charge === charge)
      debts.push({ ns, index, pending: known ?? { charge, number, extraNs: 0 } })
    }

    const heldNs = sum(
      extras
        .filter((extra) => isHoldUp(extra, usual))
        .map((extra) => extra.extraNs - gpuExtraNs(extra)),
    )
    const isHeld = Math.min(heldNs, frame.issuedNs) >= Math.max(LEAST_HELD_NS, usual.usualNs / 2)
    const isLateOnCpu = isHeld || hasMissedOnCpu(frame, usual)
    if (frame.tookNs <= usual.slowNs && !isLateOnCpu) return
    const ns = isLateOnCpu ? Math.max(frame.tookNs, frame.issuedNs) : frame.tookNs
    const explainedNs = sum(extras.map(({ extraNs }) => extraNs))
    let restNs = ns - usual.usualNs - explainedNs
    blamed.push(...extras)
    for (const debt of debts) {
      const paidNs = Math.min(debt.ns, Math.max(restNs, 0))
      debt.ns -= paidNs
      restNs -= paidNs
      if (!debt.pending || paidNs === 0) continue
      addAside(debt.pending.charge, paidNs)
      // The frame that began the work may itself have been on time.
      if (!slow.slice(-FRAMES_AHEAD).some((each) => each.number === debt.pending!.number))
        debt.pending.number = number
      blamed.push(debt.pending)
    }
    if (restNs < 0) debts.push({ ns: -restNs, index })
    const isLoading = frame.root.isLoading === true
    slow.push({
      number,
      ns,
      extraNs: ns - usual.usualNs,
      unexplainedNs: Math.max(restNs, 0),
      isLoading,
    })
  })
  return { slow, blamed: [...new Set(blamed)] }
}

function extrasOf({ charges, root }: ChargedFrame, usual: Usual, backlogNs: number): Blamed[] {
  const all = [...charges.values()].map((charge): Blamed => {
    const extraNs = charge.ns - (usual.chargesNs.get(charge.key) ?? 0)
    return { charge, number: root.number!, extraNs }
  })
  const gpuExtra = (kind: Charge['kind']) =>
    sum(all.filter(({ charge }) => charge.kind === kind).map(gpuExtraNs))
  const firstDraw = all.find(({ charge }) => charge.kind === 'compile' && charge.asideNs > 0)
  for (const extra of all.filter(({ charge }) => isWait(charge))) {
    // A call that is in every frame is not what made this one slow, if the GPU had more to do.
    const isSteady = usual.chargesNs.has(extra.charge.key)
    const ownFrameNs = gpuExtra('compile') + (isSteady ? gpuExtra('gpu-spike') : 0)
    const behindNs = backlogNs + (extra.charge.kind === 'script' ? 0 : ownFrameNs)
    const deductedNs = Math.min(behindNs, Math.max(extra.extraNs, 0))
    extra.extraNs -= deductedNs
    extra.charge = { ...extra.charge, ns: extra.charge.ns - deductedNs }
    if (firstDraw && extra.charge.kind === 'blocking-call') passOnWait(extra, firstDraw)
  }
  // A machine that slows the GPU's work slows the usual script too.
  const isMachines = ({ charge }: Blamed) =>
    charges.has('machine') && usual.chargesNs.has(charge.key)
  return all.filter((extra) => extra.extraNs >= LEAST_BLAMED_NS && !isMachines(extra))
}

/** Timers miss some of a first draw, which a call after it then waits for. At most as much again. */
function passOnWait(wait: Blamed, compile: Blamed): void {
  const ns = Math.min(Math.max(wait.extraNs, 0), compile.charge.asideNs)
  wait.extraNs -= ns
  wait.charge.ns -= ns
  compile.extraNs += ns
  addAside(compile.charge, ns)
}

function gpuExtraNs({ charge: { kind, ns, asideNs } }: Blamed): number {
  return kind === 'gpu-spike' || kind === 'machine' ? ns : kind === 'compile' ? asideNs : 0
}

/** Script that was not sampled is timed as a whole, with any wait for the GPU in it. */
function isWait({ kind, causes }: Charge): boolean {
  return kind === 'blocking-call' || (kind === 'script' && causes[0].call !== undefined)
}

/** How long a call that is in every frame waits goes up and down with the GPU's queue. */
function isHoldUp({ charge }: Blamed, { chargesNs }: Usual): boolean {
  return !(isWait(charge) && chargesNs.has(charge.key))
}
