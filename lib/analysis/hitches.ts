// Finds the rare slow frames that averages leave out: one compile can outweigh all the other frames.

import { NS_PER_MS, rootRows, type Recording } from '../model/recording.js'

/**
 * The rows of the frames that took over twice as long as 95% of them, and a millisecond more, on
 * either clock. Work that recurs in over 5% of frames is part of the app's cost, however uneven.
 */
export function findHitches(recording: Recording): Set<number> {
  const { spans } = recording
  const rows: number[] = []
  for (const [{ kind, outlier }, row] of rootRows(recording)) {
    if (kind === 'frame' && !outlier) rows.push(row)
  }
  return new Set(
    (['gpuNs', 'cpuNs'] as const).flatMap((clock) => {
      const sorted = new Float64Array(rows.map((row) => spans[clock](row))).sort()
      const usualNs = sorted[Math.floor((rows.length - 1) * 0.95)]
      return rows.filter((row) => spans[clock](row) > 2 * usualNs + NS_PER_MS)
    }),
  )
}
