// Where no cause was found for a slow frame's time, it may still be known which scope took it.

import { hasUsableGpuTimes, type Recording, type Track } from '../../model/recording.js'
import { median } from '../../model/statistics.js'
import type { SlowFrame } from './blame.js'
import type { TimedFrame } from './frame-times.js'

/** A scope's usual time is taken from so many frames. */
const SAMPLED_FRAMES = 31
const LEAST_SHARE = 0.5

/** Sets the `within` of those that have one. */
export function findWithin(slow: SlowFrame[], frames: TimedFrame[], recording: Recording): void {
  const open = slow.filter(({ unexplainedNs }) => unexplainedNs > 0)
  if (open.length === 0) return
  const rows = new Map(frames.map(({ root, row }) => [root.number, row]))
  const step = Math.ceil(frames.length / SAMPLED_FRAMES)
  const sampled = frames.filter((_, at) => at % step === 0)
  const tracks: Track[] = hasUsableGpuTimes(recording.facts!) ? ['cpu', 'gpu'] : ['cpu']
  const cpuNsOf = (row: number) => recording.spans.cpuNs(row)
  const usualCpuNs = median(sampled.map(({ row }) => cpuNsOf(row)))
  for (const track of tracks) {
    const usual = sampled.map(({ row }) => ownTimesNs(recording, row, track))
    for (const frame of open) {
      // What has a cause may lie in the same scope.
      const leastNs = frame.extraNs - frame.unexplainedNs * (1 - LEAST_SHARE)
      // A timer may have run on while the GPU waited for the main thread.
      if (track === 'gpu' && cpuNsOf(rows.get(frame.number)!) - usualCpuNs >= leastNs) continue
      for (const [name, ns] of ownTimesNs(recording, rows.get(frame.number)!, track)) {
        if (ns >= leastNs && ns - median(usual.map((each) => each.get(name) ?? 0)) >= leastNs)
          frame.within ??= { name, track }
      }
    }
  }
}

/** By name, for the scopes inside a frame. */
function ownTimesNs(recording: Recording, root: number, track: Track): Map<string, number> {
  const spans = (track === 'cpu' && recording.cpuSpans) || recording.spans
  const [startsNs, endsNs] = spans.timeline(track)
  const byName = new Map<string, number>()
  for (let row = root + 1; row < root + spans.size[root]; row++) {
    let ns = endsNs[row] - startsNs[row]
    for (let child = row + 1; child < row + spans.size[row]; child += spans.size[child])
      ns -= endsNs[child] - startsNs[child]
    byName.set(spans.name[row], (byName.get(spans.name[row]) ?? 0) + ns)
  }
  return byName
}
