// Tells an amount that keeps growing from one that fills up, or goes up and down.

/** As of the end of a frame. The first is what there was before. */
export type Series = [frame: number, amount: number][]

const FEWEST_RISES = 4
/** Of the recording, from the first rise on. What grows for less may be a burst of loading. */
const LEAST_SPAN = 1 / 3
/** It has levelled off after this many of its longest pauses. */
const PAUSES_TO_LEVEL = 2.5
/** A cache fills ever more slowly. The later half must grow by this much of the earlier. */
const LEAST_PACE_KEPT = 0.6

export interface Growth {
  /** How many times it rose for good. */
  rises: number
  amount: number
  /** From the frame before the first rise to the last. */
  frames: number
}

/** Only rises that were never given back count. */
export function findGrowth(series: Series, [first, last]: [number, number]): Growth | null {
  const floors = series.map(([, amount]) => amount)
  for (let index = floors.length - 2; index >= 0; index--) {
    floors[index] = Math.min(floors[index], floors[index + 1])
  }
  const rises = floors.flatMap((floor, index) => (floor > floors[index - 1] ? index : []))
  if (rises.length < FEWEST_RISES) return null
  const frames = rises.map((index) => series[index][0])
  const [from, to] = [frames[0], frames.at(-1)!]
  const longestPause = Math.max(...frames.slice(1).map((frame, index) => frame - frames[index]))
  if (last - from < (last - first) * LEAST_SPAN) return null
  if (last - to > longestPause * PAUSES_TO_LEVEL) return null

  const end = floors.at(-1)!
  const amount = end - floors[0]
  // As when garbage is collected now and then.
  const highestBefore = Math.max(...series.slice(0, rises[0]).map(([, each]) => each))
  if (end - highestBefore < amount / 2) return null
  // Counted from the first rise, which may hold what is made only once.
  const middle = rises[frames.findIndex((frame) => frame >= (from + to) / 2)]
  const [earlier, later] = [floors[middle - 1] - floors[rises[0]], end - floors[middle - 1]]
  if (later < earlier * LEAST_PACE_KEPT) return null
  return { rises: rises.length, amount, frames: to - from + 1 }
}
