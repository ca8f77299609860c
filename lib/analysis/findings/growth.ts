// Distinguishes an amount that keeps growing from one that fills up, or goes up and down.

import { median, sum } from '../../model/statistics.js'
import { FEWEST_RISES, LEAST_PACE_KEPT, LEAST_GROWTH_SPAN, PAUSES_TO_LEVEL } from '../thresholds.js'

/** As of the end of a frame. The first is what there was before. */
export type Series = [frame: number, amount: number][]
export type FrameRange = [first: number, last: number]

/** What is this many times as large as the rest is part of their growth only if it recurs itself. */
const ONE_OFF_RATIO = 4
const FEWEST_TO_RECUR = 3

export interface Growth {
  /** How many times it rose for good. */
  rises: number
  amount: number
  /** From the frame before the first rise to the last. */
  frames: number
}

/** Something of one size that was added in each of these frames. */
export interface Addition {
  size: number
  frames: number[]
}

/** Only rises that were never given back count, and no one-off among them. */
export function findGrowth(series: Series, range: FrameRange): Growth | null {
  const all = lastingRises(series)
  const oneOffs = findOneOffs(all, range)
  const rises = all.filter((rise) => !oneOffs.has(rise))
  // The first often holds both what is made only once and the first of what leaks.
  if (oneOffs.has(all[0])) rises.unshift({ ...all[0], size: median(rises.map(sizeOf)) })
  const frames = framesOf(rises)
  if (frames.length < FEWEST_RISES || !goesOn(frames, range)) return null
  const [from, to] = [frames[0], frames.at(-1)!]

  // As when garbage is collected now and then.
  const before = series.filter(([frame]) => frame < all[0].frames[0]).map(([, each]) => each)
  if (series.at(-1)![1] - Math.max(...before) < sum(all.map(sizeOf)) / 2) return null
  const sizes = rises.map(sizeOf)
  const middle = frames.findIndex((frame) => frame >= (from + to) / 2)
  if (sum(sizes.slice(middle)) < sum(sizes.slice(1, middle)) * LEAST_PACE_KEPT) return null
  return { rises: rises.length, amount: sum(sizes), frames: to - from + 1 }
}

/** Those that are far larger than the rest and don't keep coming, such as a level's atlas. */
export function findOneOffs<Each extends Addition>(all: Each[], range: FrameRange): Set<Each> {
  const sorted = [...all].sort((a, b) => b.size - a.size)
  let count = 0
  for (let index = 1; index < sorted.length; index++) {
    const { size } = sorted[index]
    if (size === 0 || sorted[index - 1].size < size * ONE_OFF_RATIO) continue
    const [larger, rest] = [sorted.slice(0, index), sorted.slice(index)].map(framesOf)
    if (rest.length < FEWEST_TO_RECUR) break
    if (larger.length >= FEWEST_TO_RECUR && goesOn(larger, range)) break
    count = index
  }
  return new Set(sorted.slice(0, count))
}

function lastingRises(series: Series): Addition[] {
  const floors = series.map(([, amount]) => amount)
  for (let index = floors.length - 2; index >= 0; index--) {
    floors[index] = Math.min(floors[index], floors[index + 1])
  }
  return floors.flatMap((floor, index) =>
    floor > floors[index - 1]
      ? { size: floor - floors[index - 1], frames: [series[index][0]] }
      : [],
  )
}

/** Whether what happened in these frames began early enough, and had not stopped by the end. */
function goesOn(frames: number[], [first, last]: FrameRange): boolean {
  const longestPause = Math.max(...frames.slice(1).map((frame, index) => frame - frames[index]))
  return (
    last - frames[0] >= (last - first) * LEAST_GROWTH_SPAN &&
    last - frames.at(-1)! <= longestPause * PAUSES_TO_LEVEL
  )
}

function framesOf(additions: Addition[]): number[] {
  return [...new Set(additions.flatMap(({ frames }) => frames))].sort((a, b) => a - b)
}

function sizeOf({ size }: Addition): number {
  return size
}
