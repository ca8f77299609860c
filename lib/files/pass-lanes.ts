// A Chrome trace with WebGPU's passes shown twice: stacked, and on lanes at their true times.

import type { Job } from '../model/job.js'
import { restack, unstack } from '../model/pass-stack.js'
import { timedLeaves, trueEndNs } from '../model/pass-times.js'
import { rootRows, type Recording } from '../model/recording.js'
import { NS_PER_US, writeChromeTrace, type AddEvent } from './chrome-trace.js'

const FIRST_LANE_THREAD_ID = 3
/** Searching more would make passes that all overlap cost the square of their number. */
const MAX_REUSED_LANES = 256

/** Like `writeChromeTrace`, which is all that a recording without overlap gets. */
export function* writeTraceWithPasses(recordings: Recording[]): Job<string[]> {
  const stacks: Recording[] = []
  for (const recording of recordings) stacks.push(yield* restack(recording))
  return yield* writeChromeTrace(stacks, writeLanes)
}

/** Each pass again at its true time, on as many more threads as the overlap needs. */
function* writeLanes(recording: Recording, add: AddEvent): Job<void> {
  if (!recording.overlaps) return
  const measured = yield* unstack(recording)
  const { spans } = measured
  const { gpuStartNs } = spans
  const lengthsNs = spans.passLengthsNs()
  const laneEndsNs: number[] = []
  let lanes = 0
  for (const [, root] of rootRows(measured)) {
    const leaves = timedLeaves(spans, root, true).sort((a, b) => gpuStartNs[a] - gpuStartNs[b])
    for (const row of leaves) {
      let lane = laneEndsNs.findIndex((endNs) => endNs <= gpuStartNs[row])
      if (lane < 0) {
        lane = lanes++
        add('M', 'thread_name', FIRST_LANE_THREAD_ID + lane, {
          args: { name: `Passes, true times ${lane + 1}` },
        })
      }
      if (lane < MAX_REUSED_LANES) laneEndsNs[lane] = trueEndNs(spans, row)
      const times = { ts: gpuStartNs[row] / NS_PER_US, dur: lengthsNs[row] / NS_PER_US }
      if (add('X', spans.name[row], FIRST_LANE_THREAD_ID + lane, times)) yield
    }
    yield
  }
}
