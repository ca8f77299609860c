// The counter tracks of a trace: each frame's counts, and the memory.

import { COUNTER_NAMES, REPORTED_COUNTS } from '../model/counters.js'
import type { Job } from '../model/job.js'
import { rootRows, type Recording } from '../model/recording.js'

/** Returns whether it is time for a job to yield. */
type AddValue = (track: string, atNs: number, value: number) => boolean

export function* writeCounters(recording: Recording, add: AddValue): Job<void> {
  const { spans, facts, tracks } = recording
  const [startNs] = spans.timeline(tracks === 'gpu' ? 'gpu' : 'cpu')
  const frames = [...rootRows(recording)].filter(([{ kind }]) => kind === 'frame')
  for (const [, row] of frames) {
    for (const name of REPORTED_COUNTS) {
      const total = spans.countIn(row, COUNTER_NAMES.indexOf(name))
      if (!Number.isNaN(total) && add(name, startNs[row], total)) yield
    }
  }
  // In joined recordings it is only one run's.
  const isJoined = frames.some(([{ number }], at) => at > 0 && number! <= frames[at - 1][0].number!)
  const totals = (!isJoined && facts!.memory?.totals) || []
  let index = 0
  for (const [{ number, outlier }, row] of totals.length > 0 ? frames : []) {
    while (totals[index + 1]?.[0] <= number!) index++
    if (!outlier && add('memoryBytes', startNs[row], totals[index][1])) yield
  }
}
