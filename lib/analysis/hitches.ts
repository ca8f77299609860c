// Finds the rare slow frames that averages leave out: one compile can outweigh all the other frames.

import { rootRows, type Recording } from '../model/recording.js'

/** With the slack of each. A main thread loses a few milliseconds now and then, whatever it runs. */
const CLOCKS = [
  ['gpuNs', 1e6],
  ['cpuNs', 5e6],
] as const

/**
 * The rows of the frames that took over twice as long as the rest, and some slack more, on
 * either clock. Only 5% of the frames can be such, or two if that is at most a fifth: work that
 * recurs more often is part of the app's cost, however uneven.
 */
export function findHitches(recording: Recording): Set<number> {
  const { spans } = recording
  const rows: number[] = []
  for (const [{ kind, outlier }, row] of rootRows(recording)) {
    if (kind === 'frame' && !outlier) rows.push(row)
  }
  const most = Math.floor(Math.max(rows.length / 20, Math.min(rows.length / 5, 2)))
  return new Set(
    CLOCKS.flatMap(([clock, slackNs]) => {
      const sorted = new Float64Array(rows.map((row) => spans[clock](row))).sort()
      const usualNs = sorted[rows.length - 1 - most]
      return rows.filter((row) => spans[clock](row) > 2 * usualNs + slackNs)
    }),
  )
}
