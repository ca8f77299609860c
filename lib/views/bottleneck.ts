// The bottleneck and the distortion of a report, in words.

import type { Limit, Pace, Report } from '../analysis/report-types.js'
import { MAX_FAIR_DISTORTION } from '../analysis/thresholds.js'
import type { FrameSource } from '../model/recording.js'
import { formatMs } from './numbers.js'
import { formatCanvas } from './scope-info-text.js'

type Figures = Pick<Pace, 'limit' | 'gpuMs' | 'cpuMs' | 'blockedIn'>

/** A wait that is less of the CPU's time than this isn't worth the words. */
const NOTED_WAIT_SHARE = 0.2
const LEAST_STEADY_DISTORTION = 0.85

const LIMIT_WORDS: Record<Limit, string> = {
  gpu: 'GPU-bound',
  cpu: 'CPU-bound',
  display: 'Waiting for the display',
  'blocking calls': 'Blocked',
  'display or work': 'Display- or',
  unexplained: 'Slower than the display',
  page: 'Paced by the page',
}

/** What a frame waits for, where that is not the display. */
const PACE_WORDS: Partial<Record<FrameSource, string>> = {
  timer: "The page's own timer sets the pace",
  video: "The video's frames set the pace",
  message: 'The messages that the page draws on set the pace',
  await: "The page's own loop sets the pace: it awaits the GPU before each frame",
  task: 'The page draws on events, or from a loop whose start was not seen',
}

export function bottleneckHeadline({ limit, gpuMs, cpuMs, blockedIn }: Figures): string {
  const words = LIMIT_WORDS[limit]
  if (limit === 'display or work') return `${words} ${LIMIT_WORDS[gpuMs > cpuMs ? 'gpu' : 'cpu']}`
  return limit === 'blocking calls' && blockedIn ? `${words} in ${blockedIn}()` : words
}

export interface BottleneckView {
  headline: string
  /** The times that it rests on. */
  figures: string
  /** A sentence for each thing that bears on it. */
  remarks: string[]
}

export function bottleneckView(report: Report): BottleneckView | null {
  const { pace } = report
  if (!pace) return null
  const gpu = formatMs(pace.gpuMs, report.resolutionMs)
  const cpu = formatMs(pace.cpuMs, report.cpuResolutionMs)
  const frame = report.undisturbed
    ? 'an undisturbed frame'
    : `a frame every ${formatMs(pace.intervalMs)} ms`
  const between =
    pace.betweenMs >= pace.intervalMs * NOTED_WAIT_SHARE
      ? `, and ${formatMs(pace.betweenMs)} ms of script between frames`
      : ''
  const remarks = [describeWait(pace), explain(pace, report)].filter((line) => line !== null)
  return {
    headline: bottleneckHeadline(pace),
    figures: `GPU ${gpu} ms and CPU ${cpu} ms in ${frame}${between}`,
    remarks,
  }
}

/** To follow "keeps up with the display", which may not hold on a larger or denser screen. */
export function atSize({ canvas }: Report): string {
  return canvas ? ` at ${formatCanvas(canvas)}` : ''
}

export function distortionLines({
  distortion,
  undisturbed,
  resolutionMs,
  split,
}: Report): string[] {
  if (undisturbed && (distortion ?? 0) <= MAX_FAIR_DISTORTION) {
    const cpu = formatMs(undisturbed.cpuMs)
    return [
      `Timing the scopes costs CPU time: undisturbed, a frame takes ${cpu} ms of it. --detail pass costs less.`,
    ]
  }
  if (!distortion) return []
  const figure = `Distortion ${distortion.toFixed(2)}×`
  if (!undisturbed) {
    // Scopes can't make a frame faster.
    const remark = distortion < LEAST_STEADY_DISTORTION ? ', and so lost in the noise' : ''
    return [`${figure} against frames timed as one piece${remark}`]
  }
  const { frames, gpuMs } = undisturbed
  return [
    `${figure}: undisturbed, a frame takes ${formatMs(gpuMs, resolutionMs)} ms (${frames} timed as one piece).`,
    split === 'replay'
      ? 'So the split below is taken from replays.'
      : 'So the split below is rough. --detail pass disturbs less.',
  ]
}

function describeWait({ limit, cpuMs, blockedMs, blockedIn }: Pace): string | null {
  if (!blockedMs || blockedMs < cpuMs * NOTED_WAIT_SHARE || limit === 'display') return null
  const call = blockedIn ? `${blockedIn}()` : 'blocking calls'
  return `Of that CPU time, ${formatMs(blockedMs)} ms is a wait for the GPU, mostly in ${call}.`
}

function explain(pace: Pace, report: Report): string | null {
  const { limit, gpuMs, cpuMs, blockedMs, intervalMs, refreshMs, source } = pace
  const uploadMs = uploadCpuMs(report)
  if (limit === 'page') {
    const unseen =
      source === 'task' && !report.script
        ? " Script before a frame's first draw is not counted."
        : ''
    const cause =
      (source && Object.hasOwn(PACE_WORDS, source) && PACE_WORDS[source]) || PACE_WORDS.task
    return `${cause}. Neither the GPU nor the CPU fills the time between frames.${unseen}`
  }
  if (limit === 'display' && report.canvas) {
    return `It keeps up with the display${atSize(report)}. More pixels may cost more.`
  }
  if (limit === 'display or work') {
    const [slow, fast] = [1000, 2000].map((ms) => Math.round(ms / intervalMs))
    const remedy = source === 'xr' ? '' : ' The record command can tell which.'
    return `This keeps up with a ${slow} Hz display${atSize(report)}, but misses every other refresh at ${fast} Hz.${remedy}`
  }
  if (limit === 'unexplained') {
    const display = refreshMs ? `The display takes one every ${formatMs(refreshMs)} ms. ` : ''
    const browser = report.findings.find(({ kind }) => kind === 'browser')
    if (browser) return `${display}The browser's own ${browser.subject} holds it up.`
    return uploadMs > cpuMs / 2
      ? `${display}Look at uploads: they block the CPU for ${formatMs(uploadMs)} ms, and timers miss their work on the GPU.`
      : `${display}The rest is work outside the frames or unseen by timers, unless the rate is limited on purpose.`
  }
  if (limit !== 'cpu') return null
  if (uploadMs > cpuMs / 2) return `Most of that CPU time, ${formatMs(uploadMs)} ms, is in uploads.`
  // Samples show where the time goes.
  if (report.script) return null
  if (gpuMs < cpuMs * 0.75 || report.timer !== 'query') return null
  return blockedMs === null
    ? 'The CPU may be waiting for the GPU, as in readPixels(). instrument() and record can tell.'
    : 'The CPU may be waiting for the GPU outside WebGL, as in drawImage() or toDataURL() of the canvas.'
}

/** For a mean frame. Rare ones are stalls, and no part of the typical frame. */
function uploadCpuMs({ scopes, frames }: Report): number {
  return scopes
    .filter(({ path }) => path[0] === 'frame' && path.at(-1) === 'uploads')
    .filter(({ samples }) => samples >= frames / 4)
    .reduce((total, { cpuMs, samples }) => total + ((cpuMs?.median ?? 0) * samples) / frames, 0)
}

/** A reason not to trust the GPU times. The brief wording is for the overlay. */
export interface TimerDoubt {
  text: string
  brief: string
}

export function timerDoubts({
  timer,
  verdict,
  syncVerdict,
  overCounts,
}: Partial<Pick<Report, 'timer' | 'verdict' | 'syncVerdict' | 'overCounts'>>): TimerDoubt[] {
  return [
    // The verdict is on timer queries, which no other timer uses.
    timer === 'query' &&
      verdict === 'unreliable' && {
        text: "This timer failed its self-check: its times are UNRELIABLE. Use timer: 'sync'.",
        brief: "The timer failed its self-check. Use timer: 'sync'.",
      },
    syncVerdict === 'unreliable' && {
      text: "The sync timer failed its self-check: its times are UNRELIABLE, as it doesn't wait for the GPU.",
      brief: 'The sync timer failed its self-check.',
    },
    overCounts === true && {
      text: 'The driver over-counts: it reported more GPU time than passed.',
      brief: 'The driver reports more GPU time than passed.',
    },
  ].filter((doubt) => doubt !== false)
}
