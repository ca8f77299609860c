// Compares the main thread's time in a frame.

import { LEAST_CPU_CHANGE_MS } from '../thresholds.js'
import { byContext } from './contexts.js'
import type { Method } from './method.js'
import type { Run } from './runs.js'
import type { CpuChange, DiffSettings } from './types.js'

/** Waiting for the GPU is set apart where every run knows it, or a slower shader would count twice. */
export function diffCpu(
  base: Run[],
  head: Run[],
  { threshold, floorMs }: DiffSettings,
  method: Method,
): CpuChange[] {
  const settings = { threshold, floorMs: Math.max(floorMs, LEAST_CPU_CHANGE_MS) }
  return [...byContext([base, head], ({ context }) => context)].flatMap(([context, runs]) => {
    const all = runs.flat()
    if (runs.some(({ length }) => length === 0) || !all.every(({ cpu }) => cpu)) return []
    const changeOf = (part: keyof NonNullable<Run['cpu']>) =>
      method.compareCpu(runs, ({ cpu }) => cpu![part]!, settings)
    if (!all.every(({ cpu }) => cpu!.waiting))
      return { context, ...changeOf('whole'), waiting: null }
    const waiting = changeOf('waiting')
    const waits = Math.max(waiting.baseMs!, waiting.headMs!) >= settings.floorMs
    return { context, ...changeOf('working'), waiting: waits ? waiting : null }
  })
}
