// How long each frame took, from when it was due until it was done. The interval between frames
// can't tell: a page that draws on demand has long ones, and a busy GPU hides a stall for a few frames.

import {
  hasUsableGpuTimes,
  NS_PER_MS,
  rootRows,
  type Recording,
  type Root,
} from '../../model/recording.js'
import { MAX_LINK_MS, type Cause, type Stall } from '../../model/stalls.js'
import { median } from '../../model/statistics.js'
import { canPlaceFrames, finishNs } from '../pace.js'
import { SLOW_FRAME } from '../thresholds.js'

/** Shorter work puts no frame off. */
const LEAST_DELAY_NS = 10e6
const MAX_LINK_NS = MAX_LINK_MS * NS_PER_MS

export interface TimedFrame {
  root: Root
  row: number
  tookNs: number
  /** The same, as far as the main thread's part. */
  issuedNs: number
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
    if (isPlaced) {
      const last = frames.at(-1)
      const follows = last?.root.number === root.number! - 1
      // With no frame before it, any backlog that it waited behind is unknown.
      const fromNs = follows
        ? Math.max(finishNs(spans, last.row, true), spans.cpuStartNs[row] - waitNs)
        : NaN
      tookNs = follows
        ? Math.max(finishNs(spans, row, true) - fromNs, gpuNs)
        : Math.max(gpuNs, spans.cpuNs(row))
    }
    frames.push({ root, row, tookNs, issuedNs })
  }
  return frames
}

/** The median frame's time, and the time beyond which one is slow. */
export function findUsual(frames: TimedFrame[]): { usualNs: number; slowNs: number } {
  const timesNs = frames.filter(({ root }) => !root.outlier).map(({ tookNs }) => tookNs)
  const usualNs = median(timesNs)
  const deviationNs = median(timesNs.map((ns) => Math.abs(ns - usualNs)))
  const marginNs = Math.max(
    usualNs * (SLOW_FRAME.ratio - 1),
    SLOW_FRAME.ns,
    Math.min(deviationNs * SLOW_FRAME.deviations, usualNs),
  )
  return { usualNs, slowNs: usualNs + marginNs }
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
