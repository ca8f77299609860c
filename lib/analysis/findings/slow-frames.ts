// A finding for each thing that made frames slow: by a long stall, or by a short one that keeps coming.

import { isScript } from '../../model/stalls.js'
import { sum } from '../../model/statistics.js'
import type { Finding } from '../report-types.js'
import { LEAST_LOADING_NS, LONE_STALL, RECURRING_STALL } from '../thresholds.js'
import { groupAlike } from './alike.js'
import type { Blamed, ChargedFrame, SlowFrame, Usual } from './blame.js'
import { addUp, type Charge } from './charges.js'
import { withHabitsLine } from './habits.js'
import { isVideo } from './steady.js'
import { toFinding, type Setting } from './wording.js'

const MAX_FRAMES_LISTED = 20

/** One thing's part in one slow frame. */
interface Case {
  charge: Charge
  frame: SlowFrame
  extraNs: number
}

export interface Stutter {
  frames: ChargedFrame[]
  slow: SlowFrame[]
  blamed: Blamed[]
  usual: Usual
}

/** By the key of each one's charge. */
export function slowFrameFindings(stutter: Stutter, setting: Setting): Map<string, Finding> {
  const slow = stutter.slow.filter(({ isLoading }) => !isLoading)
  const findings = new Map<string, Finding>()
  for (const [key, all] of casesByKey({ ...stutter, slow })) {
    const recurring = recurringAmong(all, { ...stutter, slow })
    const cases = all.filter((each) => recurring.includes(each) || isLong(each, stutter.usual))
    if (cases.length === 0) continue
    cases.sort((a, b) => b.charge.ns - a.charge.ns)
    const others = cases.length > 1 ? ` and ${cases.length - 1} more` : ''
    const occasion = {
      when: 'slow frames',
      words: `frame ${cases[0].frame.number}${others}`,
    } as const
    const frames = cases.slice(0, MAX_FRAMES_LISTED).map(({ frame }) => frame.number)
    findings.set(key, {
      ...toFinding(withHabitsLine(cases[0].charge, setting), occasion, setting),
      frames,
      frameCount: cases.length,
    })
  }
  return findings
}

/** For the slow frames in which the page was still loading. */
export function loadingFindings(stutter: Stutter, setting: Setting): Finding[] {
  const loading = new Set(
    stutter.slow.flatMap(({ isLoading, number }) => (isLoading ? number : [])),
  )
  const byKey = new Map<string, Charge[]>()
  for (const { charge, number } of stutter.blamed) {
    if (
      !loading.has(number) ||
      charge.kind === 'machine' ||
      stutter.usual.chargesNs.has(charge.key)
    )
      continue
    byKey.set(charge.key, [...(byKey.get(charge.key) ?? []), charge])
  }
  return groupAlike([...byKey.values()].map(addUp))
    .filter(({ ns }) => ns >= LEAST_LOADING_NS)
    .map((charge) => toFinding(charge, { when: 'loading', words: '' }, setting))
}

function casesByKey({ slow, blamed, usual: { chargesNs } }: Stutter): Map<string, Case[]> {
  const byFrame = new Map(slow.map(({ number }) => [number, [] as Charge[]]))
  for (const { number, charge } of blamed)
    if (charge.kind !== 'machine') byFrame.get(number)?.push(charge)
  const byKey = new Map<string, Case[]>()
  for (const frame of slow) {
    // Recordings that were joined have the same numbers.
    const charges = byFrame.get(frame.number)!.splice(0)
    const rare = groupAlike(charges.filter(({ key }) => !chargesNs.has(key)))
    for (const charge of [...rare, ...charges.filter(({ key }) => chargesNs.has(key))]) {
      const delayNs = charge.ns + (charge.kind === 'upload' ? charge.asideNs : 0)
      if (!byKey.has(charge.key)) byKey.set(charge.key, [])
      byKey
        .get(charge.key)!
        .push({ charge, frame, extraNs: delayNs - (chargesNs.get(charge.key) ?? 0) })
    }
  }
  return byKey
}

function isLong({ charge, extraNs }: Case, { periodNs, chargesNs }: Usual): boolean {
  const leastNs = isUnsampled(charge)
    ? LONE_STALL.unsampledNs
    : Math.max(periodNs * LONE_STALL.periods, LONE_STALL.ns)
  return extraNs >= Math.max(leastNs, chargesNs.get(charge.key) ?? 0)
}

/** A busy machine also delays whatever runs in every frame, but by little beside all its time. */
function recurringAmong(all: Case[], { frames, slow, usual }: Stutter): Case[] {
  const [{ charge }] = all
  const { key } = charge
  // A call that is in every frame waits for whatever the GPU has queued.
  if (isVideo(charge) || (!isScript(charge) && usual.chargesNs.has(key))) return []
  const cases = all.filter(
    ({ extraNs, frame }) => extraNs >= frame.extraNs * RECURRING_STALL.ofFrame,
  )
  const leastShare = isScript(charge) && !isUnsampled(charge) ? 0 : RECURRING_STALL.ofSlowFrames
  if (cases.length < Math.max(RECURRING_STALL.frames, slow.length * leastShare)) return []
  const extraNs = sum(cases.map((each) => each.extraNs))
  const restNs = sum(frames.map(({ charges }) => charges.get(key)?.ns ?? 0)) - extraNs
  // Samples give a short stall too little time in some of the frames that it made slow.
  return extraNs >= restNs * RECURRING_STALL.ofRest
    ? all.filter((each) => !usual.chargesNs.has(key) || cases.includes(each))
    : []
}

function isUnsampled({ kind, causes }: Charge): boolean {
  return kind === 'script' && causes[0].call !== undefined
}
