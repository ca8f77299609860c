// Judges what limits the frame rate, for the report and the overlay alike.

import type { FrameSource } from '../model/recording.js'
import type { Limit } from './report-types.js'
import {
  SLOWEST_REFRESH_MS,
  UNSURE_MISS_RATIO,
  MISS_RATIO,
  BUSY_SHARE,
  GPU_LEAD,
  SCRIPT_FILLS_SHARE,
} from './thresholds.js'

export interface FrameLoad {
  gpuMs: number
  cpuMs: number
  /** The part of the CPU's time that was spent in calls which wait for the GPU. */
  blockedMs: number | null
  /** Script between frames, which is no part of `cpuMs`. */
  betweenMs?: number
  /** All that samples show to be script, and in no call that could wait for the GPU. */
  scriptMs?: number
  intervalMs: number
  /** The display's period, if it is known. */
  refreshMs: number | null
  source?: FrameSource
}

export function findLimit(load: FrameLoad): Limit {
  const { gpuMs, blockedMs, intervalMs, refreshMs, scriptMs = 0, source = 'animation' } = load
  const cpuMs = load.cpuMs + (load.betweenMs ?? 0)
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
  if (scriptMs >= intervalMs * SCRIPT_FILLS_SHARE) return 'cpu'
  const waitMs = blockedMs ?? 0
  if (waitMs > cpuMs / 2) return gpuMs > cpuMs / 2 ? 'gpu' : 'blocking calls'
  return gpuMs > (cpuMs - waitMs) * GPU_LEAD ? 'gpu' : 'cpu'
}
