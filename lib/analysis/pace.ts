// How fast frames come and what fills them. A slow page issues its frames in bursts, so they are
// counted as they finish, and every figure is a mean over a few frames in a row.

import { BLOCKED_NS } from '../model/counters.js'
import {
  NS_PER_MS,
  rootRows,
  type FrameSource,
  type Recording,
  type RecordingFacts,
  type Root,
} from '../model/recording.js'
import type { Spans } from '../model/spans.js'
import { isScript, type Stall } from '../model/stalls.js'
import { mean, median, sum } from '../model/statistics.js'
import { findLimit, type FrameLoad } from './bottleneck.js'
import type { Pace, Report } from './report-types.js'

/** Longer than a burst, and short enough that one stall leaves most runs as they are. */
const FRAMES_PER_RUN = 6

/**
 * A GPU that works off a backlog finishes frames far faster than they come, which is no pace. Slower
 * frames than these come in bursts, whose starts tell less.
 */
const CATCHING_UP = { ratio: 0.75, ms: 12 }

/** A frame that follows a kept one. */
export interface FrameSample {
  intervalNs: number
  /** Between their starts on the CPU. */
  issueIntervalNs: number
  gpuNs: number
  cpuNs: number
  blockedNs: number
  betweenNs: number
  sampledNs: number
  isCompiling: boolean
}

/** Whether the GPU's track says when frames really finished. */
export function canPlaceFrames({ aligned, verdict }: RecordingFacts): boolean {
  return aligned && verdict !== 'unreliable'
}

/** When the frame at `row` was over. Where the GPU's times can't be placed, when it began. */
export function finishNs(spans: Spans, row: number, isPlaced: boolean): number {
  return isPlaced ? Math.max(spans.gpuEndNs[row], spans.cpuEndNs[row]) : spans.cpuStartNs[row]
}

export function blockedNs(spans: Spans, row: number): number {
  return sum(spans.counts.columns[BLOCKED_NS]?.subarray(row, row + spans.size[row]) ?? [])
}

/** In the gap before a frame. */
export function betweenNs({ stalls = [] }: Root, facts: RecordingFacts): number {
  return scriptNs(
    stalls.filter(({ atNs }) => atNs < 0),
    facts,
  )
}

function scriptNs(stalls: Stall[], { causes = {} }: RecordingFacts): number {
  return sum(stalls.map(({ cause, ns }) => (isScript(causes[cause]) ? ns : 0)))
}

/** The call that blocked for longest in all. */
export function mostBlockingCall({ blockedNsByCall }: RecordingFacts): string | null {
  return keyOfLargest(blockedNsByCall) ?? null
}

/** What ran most of the automatic frames. */
export function mainSource({ framesBySource }: RecordingFacts): FrameSource | undefined {
  return keyOfLargest(framesBySource) as FrameSource | undefined
}

function keyOfLargest(amounts: Record<string, number> = {}): string | undefined {
  return Object.entries(amounts).sort((a, b) => b[1] - a[1])[0]?.[0]
}

export function sampleFrames(recording: Recording): FrameSample[] {
  const { spans, facts } = recording
  const isPlaced = canPlaceFrames(facts!)
  const samples: FrameSample[] = []
  let previousNumber = NaN
  let previousNs = 0
  let previousStartNs = 0
  for (const [root, row] of rootRows(recording)) {
    const { kind, number, outlier, stalls = [] } = root
    if (kind !== 'frame' || outlier) continue
    const atNs = finishNs(spans, row, isPlaced)
    if (number === previousNumber + 1) {
      samples.push({
        intervalNs: Math.max(atNs - previousNs, 0),
        issueIntervalNs: spans.cpuStartNs[row] - previousStartNs,
        gpuNs: spans.gpuNs(row),
        cpuNs: spans.cpuNs(row),
        blockedNs: blockedNs(spans, row),
        betweenNs: betweenNs(root, facts!),
        sampledNs: facts!.isSampled ? scriptNs(stalls, facts!) : 0,
        isCompiling: stalls.some(({ isFirstDraw }) => isFirstDraw),
      })
    }
    previousNumber = number!
    previousNs = atNs
    previousStartNs = spans.cpuStartNs[row]
  }
  return samples
}

/** Starts are measured and finishes are estimated, so those are used only if frames came in bursts. */
export function frameIntervalsNs(samples: FrameSample[]): number[] {
  const issuedNs = samples.map(({ issueIntervalNs }) => issueIntervalNs)
  const isBursty = median(issuedNs) < median(samples.map(({ gpuNs }) => gpuNs))
  return isBursty ? samples.map(({ intervalNs }) => intervalNs) : issuedNs
}

/** With `undisturbed`, the bottleneck is judged on the frames that were timed as one piece. */
export function findPace(
  all: FrameSample[],
  facts: RecordingFacts,
  undisturbed: Report['undisturbed'],
): Pace {
  const steady = all.filter(({ isCompiling }) => !isCompiling)
  const samples = steady.length > all.length / 2 ? steady : all
  const runLength = Math.min(FRAMES_PER_RUN, samples.length)
  const typicalMs = (figure: keyof FrameSample & `${string}Ns`) => {
    const values = samples.map((sample) => sample[figure])
    const runs = values.slice(runLength - 1).map((_, from) => values.slice(from, from + runLength))
    return median(runs.map(mean)) / NS_PER_MS
  }
  const source = mainSource(facts)
  const [finishedMs, issuedMs] = [typicalMs('intervalNs'), typicalMs('issueIntervalNs')]
  const isCatchingUp = finishedMs < Math.min(issuedMs * CATCHING_UP.ratio, CATCHING_UP.ms)
  const load: FrameLoad & Pick<Pace, 'betweenMs'> = {
    gpuMs: typicalMs('gpuNs'),
    cpuMs: typicalMs('cpuNs'),
    blockedMs: facts.blockedNsByCall ? typicalMs('blockedNs') : null,
    betweenMs: typicalMs('betweenNs'),
    intervalMs: isCatchingUp ? issuedMs : finishedMs,
    // A headset has a display of its own.
    refreshMs: facts.refreshNs && source !== 'xr' ? facts.refreshNs / NS_PER_MS : null,
    source,
  }
  if (undisturbed) {
    const { gpuMs, cpuMs, blockedMs } = undisturbed
    const busyMs = Math.max(gpuMs, cpuMs + load.betweenMs)
    const addedMs = Math.max(load.gpuMs, load.cpuMs + load.betweenMs) - busyMs
    const leastMs = Math.max(busyMs, Math.min(load.refreshMs ?? 0, load.intervalMs))
    // If the detailed frames set the pace, then so would the undisturbed ones, or else the display.
    const limit = findLimit(load)
    if (limit === 'unexplained') load.intervalMs = Math.max(load.intervalMs - addedMs, leastMs)
    else if (limit !== 'page') load.intervalMs = leastMs
    Object.assign(load, { gpuMs, cpuMs, blockedMs })
  }
  const limit = findLimit({ ...load, scriptMs: typicalMs('sampledNs') })
  return { limit, ...load, blockedIn: mostBlockingCall(facts) }
}

/** Whether its frames come later than the display or the page itself asks for them, or only just in time. */
export function isLate({ limit }: Pace): boolean {
  return !['display', 'display or work', 'page'].includes(limit)
}
