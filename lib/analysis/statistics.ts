import { NS_PER_MS } from '../model/recording.js'
import type { Times } from './report-types.js'

export function sum(values: Iterable<number>): number {
  let total = 0
  for (const value of values) total += value
  return total
}

/** Percentiles are by nearest rank, so each is a value that occurred. */
export function summarizeAsMs(valuesNs: number[]): Times {
  const count = valuesNs.length
  if (count === 0) return null
  const sorted = new Float64Array(valuesNs).sort()
  const percentile = (percent: number) => sorted[Math.ceil((count * percent) / 100) - 1] / NS_PER_MS
  return {
    mean: sum(valuesNs) / count / NS_PER_MS,
    median: (sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2 / NS_PER_MS,
    p95: percentile(95),
    p99: percentile(99),
    max: percentile(100),
  }
}
