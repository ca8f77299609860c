// How much the profiler's own switches add to a frame, from the frames that were timed as one piece.

import {
  NS_PER_MS,
  rootRows,
  type Recording,
  type RecordingFacts,
  type WholeFrame,
} from '../model/recording.js'
import { mean } from '../model/statistics.js'
import { blockedNs } from './pace.js'
import type { Report } from './report-types.js'
import type { Distortion } from './report.js'
import { MAX_FAIR_DISTORTION, LEAST_ADDED_CPU_NS, SURE_DISTORTION_SCORE } from './thresholds.js'

/** Where the roots took the turns, only those this near to a whole frame are compared. */
const NEAR_FRAMES = 3
const TRIMMED_SHARE = 0.2

/** The figure is null if there are no whole frames, or if a high one could be noise. */
export function findDistortion(recording: Recording): Distortion {
  const whole = recording.facts!.wholeFrames ?? []
  const recorded = recordedFrames(recording)
  const near = new Set<number>()
  for (const { number } of whole) {
    for (let step = -NEAR_FRAMES; step <= NEAR_FRAMES; step++) near.add(number + step)
  }
  const split = recording.facts!.splitFrames ?? recorded.filter(({ number }) => near.has(number))
  const gpu = compare(figures(split, 'gpuNs'), figures(whole, 'gpuNs'))
  // Direct3D flushes at each switch, which costs the CPU more than the GPU.
  const cpu = compare(figures(split, 'cpuNs'), figures(whole, 'cpuNs'))
  const isKnown = gpu.ratio < Infinity && (gpu.isDistorted || gpu.ratio <= MAX_FAIR_DISTORTION)
  const distortion = isKnown ? gpu.ratio : null
  if (!(isKnown && gpu.isDistorted) && !(cpu.isDistorted && cpu.addedNs > LEAST_ADDED_CPU_NS)) {
    return { distortion, undisturbed: null }
  }

  const typicalMs = (figure: Figure) => {
    const [wholeNs, recordedNs, splitNs] = [whole, recorded, split].map((frames) =>
      trimmedMean(figures(frames, figure)),
    )
    // The scene may have changed since the recorded frames.
    return (wholeNs * (splitNs > 0 ? recordedNs / splitNs : 1)) / NS_PER_MS
  }
  const undisturbed = {
    frames: whole.length,
    gpuMs: typicalMs('gpuNs'),
    cpuMs: typicalMs('cpuNs'),
    blockedMs: typicalMs('blockedNs'),
  }
  return { distortion, undisturbed }
}

export function distortionNotes({ wholeFrames }: RecordingFacts, { distortion }: Report): string[] {
  const isUnsure = wholeFrames?.length && distortion === null
  return isUnsure ? ['Distortion is unknown: too few frames, for how much they vary.'] : []
}

type Figure = 'gpuNs' | 'cpuNs' | 'blockedNs'

function figures(frames: WholeFrame[], figure: Figure): number[] {
  return frames.map((frame) => frame[figure])
}

function recordedFrames(recording: Recording): WholeFrame[] {
  const { spans } = recording
  return [...rootRows(recording)]
    .filter(([{ kind }]) => kind === 'frame')
    .map(([{ number }, row]) => ({
      number: number!,
      gpuNs: spans.gpuNs(row),
      cpuNs: spans.cpuNs(row),
      blockedNs: blockedNs(spans, row),
    }))
}

function compare(detailedNs: number[], wholeNs: number[]) {
  const [detailed, whole] = [trimmedMean(detailedNs), trimmedMean(wholeNs)]
  const ratio = detailed / whole
  const isHigh = ratio > MAX_FAIR_DISTORTION
  return {
    ratio,
    addedNs: detailed - whole,
    isDistorted: isHigh && areSurelyLonger(detailedNs, wholeNs),
  }
}

function areSurelyLonger(these: number[], others: number[]): boolean {
  const longerShare = mean(these.map((ns) => mean(others.map((other) => Number(ns > other)))))
  const variance = (these.length + others.length + 1) / (12 * these.length * others.length)
  return longerShare - 0.5 > SURE_DISTORTION_SCORE * Math.sqrt(variance)
}

/** A median would jump between the two costs of a page whose frames alternate. */
function trimmedMean(values: number[]): number {
  const cut = Math.round(values.length * TRIMMED_SHARE)
  return mean([...values].sort((a, b) => a - b).slice(cut, values.length - cut))
}
