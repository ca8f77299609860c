// Finds how a frame's time is shared among groups of its work, with no timer. The frame is replayed
// with all work from some group on left out, and each group gets what it adds to those before it.
// Unlike leaving one out at a time, that adds up to the frame, and bills no group for what it hides.

import type { Edit } from '../../model/edits.js'
import { sum, mean } from '../../model/statistics.js'
import type { RemoteFrame } from './remote-frame.js'

/** For all the rounds together, on a slow frame. */
const LIMIT_MS = 15_000
const ROUNDS = { fewest: 3, forMs: 1200 }
const CUTS = { fewest: 6, most: 32 }
/** Groups that together take less of the frame are not told apart. */
const LEAST_SHARE = 0.02
/** A busy machine only ever adds time. */
const QUANTILE = 0.25

export interface Group {
  keys: string[]
  /** Groups that are not told apart share their time in these proportions. */
  guess: number
}

/** The groups are in the order of their first work. */
export async function measureSplit(
  frame: Pick<RemoteFrame, 'time'>,
  groups: Group[],
): Promise<{ groupsMs: number[]; restMs: number }> {
  const editsAt = (cuts: number[]) =>
    cuts.map((cut): Edit => ({
      variant: 'leftOut',
      keys: groups.slice(cut).flatMap(({ keys }) => keys),
    }))
  const timeOnce = async (cuts: number[]) =>
    (await frame.time(editsAt(cuts), 0)).roundsMs[0] as number[]
  const cuts = await chooseCuts(groups.length, timeOnce)
  const upToMs = neverFalling(await timeCalmly(frame, editsAt(cuts), ROUNDS.forMs))
  const groupsMs = cuts.slice(1).flatMap((cut, at) => {
    const guesses = groups.slice(cuts[at], cut).map(({ guess }) => guess + Number.EPSILON)
    return guesses.map((guess) => ((upToMs[at + 1] - upToMs[at]) * guess) / sum(guesses))
  })
  return { groupsMs, restMs: upToMs[0] }
}

/** Of each edit, in at least three rounds. NaN for one that can't be made. */
export async function timeCalmly(
  frame: Pick<RemoteFrame, 'time'>,
  edits: Edit[],
  forMs: number,
): Promise<number[]> {
  const rounds = (await frame.time(edits, forMs)).roundsMs
  while (rounds.length < ROUNDS.fewest) rounds.push(...(await frame.time(edits, 0)).roundsMs)
  return edits.map(
    (_, at) =>
      rounds.map((round) => round[at] ?? NaN).sort((a, b) => a - b)[
        Math.floor(rounds.length * QUANTILE)
      ],
  )
}

/** Halves the slowest stretches of groups, for as long as there is time to measure them all. */
async function chooseCuts(
  count: number,
  timeOnce: (cuts: number[]) => Promise<number[]>,
): Promise<number[]> {
  if (count <= CUTS.fewest) return Array.from({ length: count + 1 }, (_, cut) => cut)
  const [restMs, frameMs] = await timeOnce([0, count])
  const upToMs = new Map([
    [0, restMs],
    [count, frameMs],
  ])
  // A replay takes half a frame on average, and each cut has a trial as well as its rounds.
  const most = Math.min(
    Math.max(LIMIT_MS / ((frameMs / 2) * (ROUNDS.fewest + 1)), CUTS.fewest),
    CUTS.most,
  )
  for (;;) {
    const cuts = [...upToMs.keys()].sort((a, b) => a - b)
    const stretches = cuts
      .slice(1)
      .map((to, at) => ({ from: cuts[at], to, ms: upToMs.get(to)! - upToMs.get(cuts[at])! }))
      .filter(
        ({ from, to, ms }) => to - from > 1 && (count <= most / 2 || ms > frameMs * LEAST_SHARE),
      )
      .sort((a, b) => b.ms - a.ms)
    // The slowest go first, so that a lone slow group is found before the cuts run out.
    const next = stretches
      .filter(({ ms }) => count <= most / 2 || ms >= stretches[0].ms / 2)
      .slice(0, Math.max(most + 1 - cuts.length, 0))
    if (next.length === 0) return cuts
    const middles = next.map(({ from, to }) => (from + to) >> 1)
    for (const [at, ms] of (await timeOnce(middles)).entries()) upToMs.set(middles[at], ms)
  }
}

/** The nearest such list, in which neighbours that are out of order share their mean. */
function neverFalling(values: number[]): number[] {
  const pools: number[][] = []
  for (const value of values) {
    let pool = [value]
    while (pools.length > 0 && mean(pools.at(-1)!) > mean(pool)) pool = [...pools.pop()!, ...pool]
    pools.push(pool)
  }
  return pools.flatMap((pool) => pool.map(() => mean(pool)))
}
