// Finds whether frames grow steadily slower, and what grows with them.

import { DRAWS, PRIMITIVES, type Counter } from '../../model/counters.js'
import { hasUsableGpuTimes, NS_PER_MS, type Recording } from '../../model/recording.js'
import { editableStackOf, placeAt, placeTree } from '../../model/scope-info.js'
import type { Spans } from '../../model/spans.js'
import { isScript, stallTitle } from '../../model/stalls.js'
import { mean, median } from '../../model/statistics.js'
import { betweenNs } from '../pace.js'
import type { Finding } from '../report-types.js'
import { SLOWING } from '../thresholds.js'
import { countedRows, totalOf } from './counted-rows.js'
import type { ChargedFrame } from './blame.js'
import { counted, formatNs, PLAIN_FINDING, type Setting } from './rules/rule.js'
import { because, habitAdvice } from './rules/script.js'

const PARTS = 5
/** Of the parts' pace. One step, as when a model arrives, is no steady growth. */
const LEAST_STEP_SHARE = 0.25
/** Counts are exact, so where they rise in this share of the frames, so much less time is enough. */
const BY_COUNTS = { risingShare: 0.5, ratio: 1.15, ns: 1e6 }
/** So many more draws tell by themselves, where a noisy timer hides their time. */
const RUNAWAY = { ratio: 4, draws: 300 }
/** Of the last frames' time, from which the main thread's trend stands for it. */
const THREAD_SHARE = 0.75
const OF_DRAWS = 'Remove what is no longer needed, or put a limit on how much is added.'
const OF_SCRIPT = 'Look there for a list, or for listeners, that are added to and never emptied.'

/** By part of the recording. */
type Trend = number[]

/** `key` is that of the script that grows, if it is script. */
export function findSlowing(
  all: ChargedFrame[],
  recording: Recording,
  setting: Setting,
): { finding: Finding; key?: string } | null {
  const frames = all.filter(({ root }) => !root.outlier && !root.isLoading)
  if (frames.length < SLOWING.fewestFrames) return null
  const { spans, facts } = recording
  const edge = (part: number) => Math.round((part * frames.length) / PARTS)
  const parts = Array.from({ length: PARTS }, (_, part) => frames.slice(edge(part), edge(part + 1)))
  const threadNs = ({ row, root }: ChargedFrame) => spans.cpuNs(row) + betweenNs(root, facts!)
  const busyNs = (frame: ChargedFrame) =>
    Math.max(hasUsableGpuTimes(facts!) ? spans.gpuNs(frame.row) : 0, threadNs(frame))
  const [ofBoth, ofThread] = [busyNs, threadNs].map((nsOf) =>
    parts.map((part) => median(part.map(nsOf))),
  )
  // A timer that counts idle time can hide the first part of the thread's growth.
  const isThreads = risesSteadily(ofThread) && ofThread.at(-1)! >= ofBoth.at(-1)! * THREAD_SHARE
  const times = isThreads ? ofThread : ofBoth
  const [firstNs, lastNs] = [times[0], times.at(-1)!]
  const isSlowerBy = ({ ratio, ns }: { ratio: number; ns: number }) =>
    lastNs >= Math.max(firstNs * ratio, firstNs + ns)
  const slower = `frames grow steadily slower, from ${formatNs(firstNs)} to ${formatNs(lastNs)} in ${frames.length} frames`
  const growing = {
    ...PLAIN_FINDING,
    kind: 'leak',
    when: 'growing',
    ms: Math.max(lastNs - firstNs, 0) / NS_PER_MS,
  } as const

  const habit = setting.habits?.find(({ kind, stack }) => kind === 'appended' && stack.length > 0)
  const [firstDraws, lastDraws] = [frames[0], frames.at(-1)!].map(({ row }) =>
    totalOf(spans, row, DRAWS),
  )
  const isRunaway = lastDraws >= Math.max(firstDraws * RUNAWAY.ratio, firstDraws + RUNAWAY.draws)
  const drawn = (habit || isRunaway || isSlowerBy(BY_COUNTS)) && growingScope(frames, spans)
  if (drawn) {
    const { path, counter, from, to } = drawn
    const subject = path.at(-1)!
    const growth = `"${subject}" went from ${from.toLocaleString('en-US')} to ${counted(to, counter === DRAWS ? 'draw' : 'primitive')}`
    const message = `${isSlowerBy(BY_COUNTS) ? slower : 'each frame draws more than the last'}: ${growth}${habit ? `, ${because(habit)}` : ''}`
    const stack = habit?.stack ?? editableStackOf(placeAt(placeTree(setting.scene), path))
    return {
      finding: {
        ...growing,
        subject,
        message,
        stack,
        advice: habit ? habitAdvice(habit) : OF_DRAWS,
      },
    }
  }
  if (!isSlowerBy(SLOWING) || !risesSteadily(times)) return null

  const scripts = [...parts.at(-1)!.flatMap(({ charges }) => [...charges.values()])].filter(
    isScript,
  )
  const trendOf = (key: string) =>
    parts.map((part) => mean(part.map(({ charges }) => charges.get(key)?.ns ?? 0)))
  const gainOf = (trend: Trend) => trend.at(-1)! - trend[0]
  const [top] = [...new Map(scripts.map((charge) => [charge.key, charge])).values()]
    .map((charge) => ({ charge, trend: trendOf(charge.key) }))
    .sort((a, b) => gainOf(b.trend) - gainOf(a.trend))
  if (!top || gainOf(top.trend) < gainOf(times) / 2) return null
  const { key, subject, stack, causes } = top.charge
  const message = `${slower}: ${stallTitle(causes[0])} went from ${formatNs(top.trend[0])} to ${formatNs(top.trend.at(-1)!)}`
  return {
    key,
    finding: { ...growing, subject, message, stack, advice: causes[0].job ? OF_DRAWS : OF_SCRIPT },
  }
}

function risesSteadily(trend: Trend): boolean {
  const leastStep = ((trend.at(-1)! - trend[0]) / (trend.length - 1)) * LEAST_STEP_SHARE
  return trend.slice(1).every((value, at) => value - trend[at] > leastStep)
}

/** The one whose draws, or else primitives, rose most, and never fell. */
function growingScope(
  frames: ChargedFrame[],
  spans: Spans,
): { path: string[]; counter: Counter; from: number; to: number } | undefined {
  const found = [DRAWS, PRIMITIVES].map((counter) => {
    const [first, last] = [frames[0], frames.at(-1)!].map(({ row }) => totalOf(spans, row, counter))
    if (!(last > first)) return undefined
    const byPath = new Map<string, number[]>()
    frames.forEach(({ row }, frame) => {
      for (const [path, at] of countedRows(spans, row, counter)) {
        const key = JSON.stringify(path)
        if (!byPath.has(key)) byPath.set(key, Array<number>(frames.length).fill(0))
        byPath.get(key)![frame] += spans.counts.columns[counter]![at]
      }
    })
    return [...byPath]
      .filter(([, counts]) => {
        const steps = counts.slice(1).map((count, at) => count - counts[at])
        return (
          steps.every((step) => step >= 0) &&
          steps.filter((step) => step > 0).length >= steps.length * BY_COUNTS.risingShare &&
          counts.at(-1)! >= counts[0] * BY_COUNTS.ratio
        )
      })
      .map(([key, counts]) => ({
        path: JSON.parse(key),
        counter,
        from: counts[0],
        to: counts.at(-1)!,
      }))
      .sort((a, b) => b.to - b.from - (a.to - a.from))[0]
  })
  return found[0] ?? found[1]
}
