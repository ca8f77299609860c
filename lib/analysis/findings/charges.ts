// What one thing cost in one frame. Stalls that a user would call the same thing are added up.

import type { Root } from '../../model/recording.js'
import type { Stack } from '../../model/stack.js'
import type { Cause, StallKind, Stall } from '../../model/stalls.js'
import type { Habit } from '../../model/thread.js'

/** Plain data goes over far faster than this, so any more time was a wait for the GPU. */
const SLOWEST_UPLOAD = { nsPerByte: 25, nsPerCall: 3e6 }

export interface Charge {
  /** The same in every frame. */
  key: string
  /** `machine` is the GPU's extra time in a frame whose scopes all slowed down. */
  kind: StallKind | 'gpu-spike' | 'machine'
  subject: string
  stack: Stack
  /** Slowest first. Empty for a spike. */
  causes: Cause[]
  /** What its finding gives. */
  ns: number
  /** Time away from the main thread. For a spike, the scope's usual time. */
  asideNs: number
  /** A spike in a scope's first frame. */
  isFirstUse?: boolean
  /** A compile that first drew in this frame, where no timer saw what that cost. */
  isUntimed?: boolean
  /** What the app keeps doing to cause it, and the further charges that follow from that. */
  habits?: Habit[]
  parts?: Charge[]
  bytes: number
  calls: number
}

export function chargesOf(
  { stalls = [] }: Root,
  causes: Record<string, Cause>,
): Map<string, Charge> {
  const charges = new Map<string, Charge>()
  for (const stall of [...stalls].sort((a, b) => b.ns - a.ns)) {
    const cause = causes[stall.cause]
    const { kind, subject, stack } = cause
    const key = keyOf(cause)
    const empty = { causes: [], ns: 0, asideNs: 0, bytes: 0, calls: 0 }
    const charge: Charge = charges.get(key) ?? { key, kind, subject, stack, ...empty }
    charges.set(key, charge)
    if (!charge.causes.includes(cause)) charge.causes.push(cause)
    charge.ns += ownNs(stall, cause)
    charge.bytes += stall.bytes ?? 0
    charge.calls += stall.calls
  }
  return charges
}

/** A compile is one delay, wherever it lands. An upload's figure is the time that it blocked. */
export function addAside(charge: Charge, ns: number): void {
  charge.asideNs += ns
  if (charge.kind === 'compile') charge.ns += ns
}

/** The first gives its name to the sum. */
export function addUp(charges: Charge[]): Charge {
  const total = (figure: 'ns' | 'asideNs' | 'bytes' | 'calls') =>
    charges.reduce((sofar, charge) => sofar + charge[figure], 0)
  return {
    ...charges[0],
    causes: [...new Set(charges.flatMap(({ causes }) => causes))],
    ns: total('ns'),
    asideNs: total('asideNs'),
    bytes: total('bytes'),
    calls: total('calls'),
  }
}

export function keyOf({ kind, subject, stack: [at], event = '' }: Cause): string {
  if (kind === 'resize' || kind === 'garbage-collection') return kind
  return kind === 'compile'
    ? `${kind} ${subject}`
    : `${kind} ${subject} ${at?.file}:${at?.line}${event}`
}

function ownNs({ ns, bytes = 0, calls }: Stall, { kind, source = 'data' }: Cause): number {
  if (kind !== 'upload' || source !== 'data') return ns
  return Math.min(
    ns,
    bytes * SLOWEST_UPLOAD.nsPerByte + Math.min(calls, 10) * SLOWEST_UPLOAD.nsPerCall,
  )
}
