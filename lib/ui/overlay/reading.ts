import { findLimit } from '../../analysis/bottleneck.js'
import { meanScopes, type LiveFrame, type LiveScope, type LiveView } from '../../api/live-view.js'
import { countWords } from '../../views/memory-text.js'
import { formatMs } from '../../views/numbers.js'
import { timerDoubts, bottleneckHeadline } from '../../views/bottleneck.js'
import { formatBytes } from '../../model/bytes.js'
import type { StallLog } from '../../model/stall-log.js'
import { stallTitle } from '../../model/stalls.js'
import { isSoftwareRenderer } from '../../model/renderer.js'
import { mean, median, sum } from '../../model/statistics.js'
import type { Status } from './source.js'

/** Live times are means over this long, which is steady and still shows a change at once. */
const STEADY_MS = 1000
const STALE_MS = 3000
/** A gap of so many usual intervals, and so long, with no work in it. A shorter one may be a stall. */
const REST = { intervals: 5, ms: 400 }
const IN_SOFTWARE = 'This browser draws in software. Turn on hardware acceleration in its settings.'
const MAX_STALLS = 5
const LEAST_STALL_MS = 1
const UNKNOWN = 'no data'

/** @internal Everything that the panel says in words and numbers. */
export interface Reading {
  headline: string
  rate: string
  /** Why the times are missing or can't be trusted. */
  warning: string
  isSuspect: boolean
  clock: string
  /** False for a recording that has only CPU times. */
  hasGpuTimes: boolean
  gpu: string
  cpu: string
  /** From the start of one frame to that of the next. */
  interval: string
  /** The frame's draws and uploads. Empty unless the profiler counts them. */
  counts: string
  /** Live now. Empty unless the profiler watches it. */
  memory: string
  /** The frame first. */
  scopes: LiveScope[]
  /** Of a picked frame and the gap before it, slowest first. */
  stalls: { title: string; ms: number }[]
  gpuText(ms: number): string
  cpuText(ms: number): string
}

/** Describes the `picked` frame, or else the view's last second. */
export function read(view: LiveView | null, picked?: LiveFrame, status: Status = {}): Reading {
  const frames = view?.frames ?? []
  const last = frames.at(-1)
  const start = frames.findIndex(({ startMs }) => startMs > last!.startMs - STEADY_MS)
  const steady = meanScopes(frames.slice(start), view)
  const scopes = picked ? meanScopes([picked], view) : steady
  const frame = scopes.at(0)

  const intervalMs = meanIntervalMs(frames.slice(Math.max(start - 1, 0)))
  const isSync = view?.timer === 'sync'
  const hasGpuTimes = view?.timer !== 'none'
  const overCounts = !isSync && !view?.aligned && steady[0]?.gpuMs > intervalMs
  const doubts = timerDoubts({ ...view, overCounts })
  const isSuspect = doubts.length > 0
  const gpuText = timeFormat(view?.resolutionMs, isSuspect ? '?' : '')
  const cpuText = timeFormat(view?.cpuResolutionMs, '')
  const isCurrent = view?.isRunning && last && performance.now() - last.finishMs < STALE_MS

  const shownIntervalMs = picked ? picked.intervalMs : intervalMs

  function headline(): string {
    if (picked) return `Frame ${picked.number}${frame ? '' : ' dropped'}`
    if (status.headline) return status.headline
    if (!view) return 'Not started'
    if (view.isLost) return 'Context lost'
    if (isSuspect) return 'Unreliable timer'
    if (!view.isRunning) return 'Stopped'
    if (!last) return 'No frames yet'
    if (!frame) return 'Frames dropped'
    if (!isCurrent) return 'No new frames'
    if (isSync) return 'Serialized times'
    if (!hasGpuTimes) return 'CPU times only'
    if (!intervalMs) return 'Measuring'
    const kept = frames.slice(start).filter(({ tree }) => tree)
    const blockedMs = mean(kept.map((each) => each.blockedMs))
    const load = { gpuMs: frame.gpuMs, cpuMs: frame.cpuMs, blockedMs, intervalMs, refreshMs: null }
    const limit = findLimit({ ...load, source: view.source })
    return bottleneckHeadline({ limit, ...load, blockedIn: view.blockedIn })
  }

  return {
    headline: headline(),
    rate: !picked && isCurrent && intervalMs ? `${+(1000 / intervalMs).toPrecision(3)} fps` : '',
    warning: [
      isSoftwareRenderer(view?.renderer ?? '') && IN_SOFTWARE,
      status.warning,
      !view && !status.headline && 'Call profiler.start().',
      // An instrumented profiler finds frames by itself.
      view &&
        !view.hasFrames &&
        !view.memory &&
        'Call beginFrame() and endFrame() around each frame.',
      ...doubts.map(({ brief }) => brief),
      view?.dropped && `${view.dropped} dropped, because ${view.dropReasons.join(', and ')}.`,
    ]
      .filter(Boolean)
      .join(' '),
    isSuspect,
    clock: isSync ? 'Wall' : 'GPU',
    hasGpuTimes,
    gpu: !hasGpuTimes ? 'unknown' : frame ? `${gpuText(frame.gpuMs)} ms` : UNKNOWN,
    cpu: frame ? `${cpuText(frame.cpuMs)} ms` : UNKNOWN,
    interval: shownIntervalMs > 0 ? `${cpuText(shownIntervalMs)} ms` : UNKNOWN,
    counts: view?.memory ? (frame ? countWords(frame.counts) : '\u00a0') : '',
    memory: view?.memory
      ? `memory ${view.memory.isPartial ? '≥ ' : ''}${formatBytes(view.memory.bytes)}`
      : '',
    scopes,
    stalls: picked && view?.stallLog ? stallsOf(view.stallLog, picked.number) : [],
    gpuText,
    cpuText,
  }
}

/** Slow frames are issued in bursts, so they are counted as they finish. A page that rests is not slow. */
function meanIntervalMs(frames: LiveFrame[]): number {
  const steps = frames.slice(1).map(({ number, finishMs, gpuMs, cpuMs }, at) => ({
    ms: finishMs - frames[at].finishMs,
    count: number - frames[at].number,
    workMs: (gpuMs || 0) + (cpuMs || 0),
  }))
  const restMs = Math.max(median(steps.map(({ ms }) => ms)) * REST.intervals, REST.ms)
  const busy = steps.filter(({ ms, workMs }) => ms - workMs < restMs)
  return sum(busy.map(({ ms }) => ms)) / sum(busy.map(({ count }) => count))
}

/** @internal The time that no child accounts for: the GPU's, or where that is unknown the CPU's. */
export function ownMs({ gpuSelfMs, cpuSelfMs }: LiveScope): number {
  return Number.isNaN(gpuSelfMs) ? cpuSelfMs : gpuSelfMs
}

/** @internal */
export function slowestFirst(scopes: LiveScope[]): LiveScope[] {
  return [...scopes].sort((a, b) => ownMs(b) - ownMs(a))
}

/** Apart from `read`, as the table keeps it, and a view would keep its context alive. */
function timeFormat(resolutionMs: number | undefined, mark: string): (ms: number) => string {
  return (ms) => formatMs(ms, resolutionMs) + mark
}

function stallsOf({ entries, causes }: StallLog, number: number): Reading['stalls'] {
  const msByTitle = new Map<string, number>()
  for (const { causeId, ms } of entries.find(({ frame }) => frame === number)?.stalls ?? []) {
    const title = stallTitle(causes.get(causeId)!)
    msByTitle.set(title, (msByTitle.get(title) ?? 0) + ms)
  }
  return [...msByTitle]
    .map(([title, ms]) => ({ title, ms }))
    .filter(({ ms }) => ms >= LEAST_STALL_MS)
    .sort((a, b) => b.ms - a.ms)
    .slice(0, MAX_STALLS)
}
