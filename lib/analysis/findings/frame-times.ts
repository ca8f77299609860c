// How long each frame took, from when it was due until it was done. The interval between frames
// can't tell: a page that draws on demand has long ones, and a busy GPU hides a stall for a few frames.

import {
  hasUsableGpuTimes,
  NS_PER_MS,
  rootRows,
  type Recording,
  type Root,
} from '../../model/recording.js'
import type { Spans } from '../../model/spans.js'
import { MAX_LINK_MS, type Cause, type Stall } from '../../model/stalls.js'
import { median } from '../../model/statistics.js'
import { betweenNs, canPlaceFrames, finishNs } from '../pace.js'
import { MISS_RATIO, SLOW_FRAME, SLOWEST_REFRESH_MS } from '../thresholds.js'

/** Shorter work puts no frame off. */
const LEAST_DELAY_NS = 10e6
/** With shorter intervals, the browser's limit has been lifted. */
const FASTEST_REFRESH_NS = 2.5e6
const MAX_LINK_NS = MAX_LINK_MS * NS_PER_MS

export interface TimedFrame {
  root: Root
  row: number
  tookNs: number
  /** The same, as far as the main thread's part. */
  issuedNs: number
  /** How long the GPU went on with earlier frames, once this one was due. */
  backlogNs: number
}

export function timeFrames(recording: Recording): TimedFrame[] {
  const { spans, facts } = recording
  const isPlaced = canPlaceFrames(facts!)
  const frames: TimedFrame[] = []
  for (const [root, row] of rootRows(recording)) {
    if (root.kind !== 'frame') continue
    const waitNs = -dueNs(root)
    const gpuNs = hasUsableGpuTimes(facts!) ? spans.gpuNs(row) : 0
    const issuedNs = waitNs + spans.cpuNs(row)
    let tookNs = Math.max(waitNs + gpuNs, issuedNs)
    let backlogNs = 0
    if (isPlaced) {
      const last = frames.at(-1)
      const follows = last?.root.number === root.number! - 1
      // With no frame before it, any backlog that it waited behind is unknown.
      const fromNs = follows
        ? Math.max(finishNs(spans, last.row, true), spans.cpuStartNs[row] - waitNs)
        : NaN
      backlogNs = fromNs - (spans.cpuStartNs[row] - waitNs) || 0
      tookNs = follows
        ? Math.max(finishNs(spans, row, true) - fromNs, gpuNs)
        : Math.max(gpuNs, spans.cpuNs(row))
    }
    frames.push({ root, row, tookNs, issuedNs, backlogNs })
  }
  return frames
}

export interface UsualTimes {
  /** The display's. */
  periodNs: number
  /** The median frame's time, and the time beyond which one is slow. */
  usualNs: number
  slowNs: number
  /** The main thread's part, beyond which a frame has missed its refresh. */
  missedNs: number
}

export function findUsual(all: TimedFrame[], { spans, facts }: Recording): UsualTimes {
  const frames = all.filter(({ root }) => !root.outlier)
  const timesNs = frames.map(({ tookNs }) => tookNs)
  const usualNs = median(timesNs)
  const usualIssuedNs = median(frames.map(({ issuedNs }) => issuedNs))
  const periodNs = facts!.refreshNs ?? guessPeriodNs(frames, spans)
  const deviationNs = median(timesNs.map((ns) => Math.abs(ns - usualNs)))
  const marginNs = Math.max(
    usualNs * (SLOW_FRAME.ratio - 1),
    periodNs,
    Math.min(deviationNs * SLOW_FRAME.deviations, usualNs),
  )
  const workNs = median(frames.map(({ root, row }) => spans.cpuNs(row) + betweenNs(root, facts!)))
  const roomNs = Math.max(periodNs - workNs, periodNs * SLOW_FRAME.leastPeriods)
  // A page that asks for frames on input may wait a whole period for one, or not at all.
  const isOnDemand =
    usualIssuedNs < periodNs / MISS_RATIO && frames.some(({ root }) => root.dueNs !== undefined)
  const missedNs =
    usualNs > periodNs * MISS_RATIO ? Infinity : (isOnDemand ? periodNs : usualIssuedNs) + roomNs
  return {
    periodNs,
    usualNs,
    slowNs: Math.max(usualNs + marginNs, isOnDemand ? missedNs : 0),
    missedNs,
  }
}

/** The browser gives no animation frame while the GPU is far behind, which is an earlier frame's delay. */
export function hasMissedOnCpu(
  { issuedNs, backlogNs }: TimedFrame,
  { missedNs, periodNs }: UsualTimes,
): boolean {
  return issuedNs - (backlogNs > periodNs ? backlogNs : 0) > missedNs
}

/** Animation frames come no faster than the display's, so a page that beats 60 Hz has a faster one. */
function guessPeriodNs(frames: TimedFrame[], spans: Spans): number {
  const intervalsNs = frames.slice(1).flatMap(({ root, row }, at) => {
    const before = frames[at]
    const isInLoop = root.dueNs !== undefined && before.root.number === root.number! - 1
    return isInLoop ? spans.cpuStartNs[row] - spans.cpuStartNs[before.row] : []
  })
  const loopNs = median(intervalsNs)
  const slowestNs = SLOWEST_REFRESH_MS * NS_PER_MS
  return loopNs >= FASTEST_REFRESH_NS && loopNs < slowestNs / MISS_RATIO ? loopNs : slowestNs
}

/** Leaves out those that were over while the page was still at rest, and so held up no frame. */
export function stallsInTheWay(root: Root, causes: Record<string, Cause>): Stall[] {
  const sinceNs = dueNs(root) - MAX_LINK_NS
  return (root.stalls ?? []).filter(({ cause, atNs, ns, calls, isFirstDraw }) => {
    const mayGoOn = calls > 1 || isFirstDraw || causes[cause].backgroundNs !== undefined
    return mayGoOn || atNs + ns >= sinceNs
  })
}

/** A click's handler may work for a long time before it asks for the frame that shows the result. */
function dueNs({ dueNs: askedNs = 0, stalls = [] }: Root): number {
  let sinceNs = Math.min(askedNs, 0)
  for (const { atNs, ns } of [...stalls].sort((a, b) => b.atNs - a.atNs)) {
    if (ns >= LEAST_DELAY_NS && atNs + ns >= sinceNs - MAX_LINK_NS)
      sinceNs = Math.min(sinceNs, atNs)
  }
  return sinceNs
}
