// Judges what limits the frame rate, for the report and the overlay alike.

import type { FrameSource } from '../model/recording.js'
import type { Limit } from './report-types.js'

/** A timeline that fills less of the interval than this isn't what the frame waits for. */
const BUSY_SHARE = 0.75
/** A driver that counts idle time reads a CPU-bound frame as long on the GPU as on the CPU. */
const GPU_LEAD = 1.05
/** An interval this much longer than the display's has missed it. */
const MISS_RATIO = 1.12
/** The same, if the display's rate is unknown, and may be 50 Hz. */
const UNSURE_MISS_RATIO = 1.25
/** Displays run at this period or faster, so with no more known a slower page has missed it. */
const SLOWEST_REFRESH_MS = 1000 / 60

export interface FrameLoad {
  gpuMs: number
  cpuMs: number
  /** The part of the CPU's time that was spent in calls which wait for the GPU. */
  blockedMs: number | null
  intervalMs: number
  /** The display's period, if it is known. */
  refreshMs: number | null
  source?: FrameSource
}

export function findLimit(load: FrameLoad): Limit {
  const { gpuMs, cpuMs, blockedMs, intervalMs, refreshMs, source = 'animation' } = load
  const isOnDisplay = source === 'animation' || source === 'xr'
  const busyMs = Math.max(gpuMs, cpuMs)
  const periodMs = refreshMs ?? SLOWEST_REFRESH_MS
  const hasMissed = intervalMs > periodMs * (refreshMs === null ? UNSURE_MISS_RATIO : MISS_RATIO)
  // Work that just misses a refresh waits for the next, so up to a period of the interval is empty.
  const hasJustMissed =
    hasMissed && busyMs > Math.max((intervalMs - periodMs) * BUSY_SHARE, periodMs)
  if (busyMs < intervalMs * BUSY_SHARE && !(hasJustMissed && isOnDisplay)) {
    if (!isOnDisplay) return 'page'
    if (hasMissed) return 'unexplained'
    return refreshMs === null && busyMs > intervalMs / 2 ? 'display or work' : 'display'
  }
  const waitMs = blockedMs ?? 0
  if (waitMs > cpuMs / 2) return gpuMs > cpuMs / 2 ? 'gpu' : 'blocking calls'
  return gpuMs > (cpuMs - waitMs) * GPU_LEAD ? 'gpu' : 'cpu'
}
