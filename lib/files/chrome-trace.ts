// Writes Chrome's trace format, for Perfetto: a process for each recording, and a thread for each
// of its timelines.

import type { Job } from '../model/job.js'
import { rootRows, tracksOf, type Recording, type Track } from '../model/recording.js'
import { stallTitle } from '../model/stalls.js'
import { JsonItems } from './json-pieces.js'
import { writeCounters } from './trace-counters.js'

/** Perfetto replaces a thread id of 0. */
const THREAD_ID = { cpu: 1, gpu: 2, stalls: 1000 }
const LEAST_STALL_NS = 1e6
export const NS_PER_US = 1000

/** Adds an event to one process. Returns whether it is time for a job to yield. */
export type AddEvent = (phase: string, name: string, threadId: number, fields: object) => boolean

/** The trace, in pieces to be joined. `writeMore` may add threads to each recording's process. */
export function* writeChromeTrace(
  recordings: Recording[],
  writeMore?: (recording: Recording, add: AddEvent) => Job<void>,
): Job<string[]> {
  const pieces = ['{"traceEvents":[']
  const events = new JsonItems(pieces)
  let arrows = 0
  for (const [index, recording] of recordings.entries()) {
    const add: AddEvent = (ph, name, tid, fields) => {
      events.add(JSON.stringify({ ph, name, pid: index + 1, tid, ...fields }))
      return events.flushIfFull()
    }
    yield* writeTimelines(recording, add, () => ++arrows)
    if (recording.facts?.causes) yield* writeStalls(recording, add)
    if (recording.facts?.hasCounts) {
      yield* writeCounters(recording, (track, atNs, value) =>
        add('C', track, THREAD_ID.cpu, { ts: atNs / NS_PER_US, args: { value } }),
      )
    }
    if (writeMore) yield* writeMore(recording, add)
  }
  events.flush()
  pieces.push(']}')
  return pieces
}

function* writeTimelines(recording: Recording, add: AddEvent, newArrowId: () => number): Job<void> {
  const { spans, facts } = recording
  const tracks = tracksOf(recording).reverse()
  add('M', 'process_name', 1, { args: { name: recording.name } })
  for (const track of tracks) {
    add('M', 'thread_name', THREAD_ID[track], { args: { name: trackName(recording, track) } })
  }
  for (const [{ kind, number }, root] of rootRows(recording)) {
    for (const track of tracks) {
      const [startNs, endNs] = spans.timeline(track)
      for (let row = root; row < root + spans.size[root]; row++) {
        // Both ends are rounded first, or a child could poke out of its parent.
        const fromNs = Math.round(startNs[row])
        const dur = (Math.round(endNs[row]) - fromNs) / NS_PER_US
        if (add('X', spans.name[row], THREAD_ID[track], { ts: fromNs / NS_PER_US, dur })) yield
      }
    }
    if (kind !== 'frame' || tracks.length < 2) continue
    // The number goes on the arrow: in a slice's args it would keep speedscope from summing frames.
    const arrow = { cat: 'frame', id: newArrowId(), args: { frame: number } }
    const issued = { ...arrow, ts: spans.cpuStartNs[root] / NS_PER_US }
    const started = { ...arrow, bp: 'e', ts: spans.gpuStartNs[root] / NS_PER_US }
    if (add('s', 'submit', THREAD_ID.cpu, issued)) yield
    if (add('f', 'submit', THREAD_ID.gpu, started)) yield
  }
  for (const { number, atNs, cause } of facts?.droppedFrames ?? []) {
    add('i', 'dropped frame', THREAD_ID[tracks[0]], {
      s: 'p',
      ts: atNs / NS_PER_US,
      args: { frame: number, cause },
    })
  }
}

/** A stall adds up calls that may lie apart, so one that would overlap the last is moved after it. */
function* writeStalls(recording: Recording, add: AddEvent): Job<void> {
  let endNs = 0
  for (const [{ stalls = [] }, row] of rootRows(recording)) {
    for (const { cause, atNs, ns } of [...stalls].sort((a, b) => a.atNs - b.atNs)) {
      const issuedNs = Math.round(recording.spans.cpuStartNs[row] + atNs)
      if (ns < LEAST_STALL_NS || issuedNs < 0) continue
      if (endNs === 0) add('M', 'thread_name', THREAD_ID.stalls, { args: { name: 'Stalls' } })
      const startNs = Math.max(issuedNs, endNs)
      endNs = startNs + ns
      const times = { ts: startNs / NS_PER_US, dur: ns / NS_PER_US }
      if (add('X', stallTitle(recording.facts!.causes![cause]), THREAD_ID.stalls, times)) yield
    }
  }
}

function trackName({ tracks, name, facts }: Recording, track: Track): string {
  if (tracks === 'both' && track === 'cpu') return 'CPU'
  if (tracks !== 'both' || facts?.timer === 'sync') return name
  return `GPU (start ${facts?.aligned ? 'estimated' : 'unknown'})`
}
