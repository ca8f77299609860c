// Finds the rare slow frames that averages leave out: one compile can outweigh all the other frames.

import { NS_PER_MS, rootRows, type Recording } from '../model/recording.js'

/**
 * The rows of the frames that took over twice as long as the rest, and a millisecond more, on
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
    (['gpuNs', 'cpuNs'] as const).flatMap((clock) => {
      const sorted = new Float64Array(rows.map((row) => spans[clock](row))).sort()
      const usualNs = sorted[rows.length - 1 - most]
      return rows.filter((row) => spans[clock](row) > 2 * usualNs + NS_PER_MS)
    }),
  )
}
