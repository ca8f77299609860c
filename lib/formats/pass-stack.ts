import type { Job } from '../model/job.js'
import { coverParents, exclusiveNs, timedLeaves } from '../model/pass-times.js'
import { rootRows, type Recording, type Root } from '../model/recording.js'
import { Spans } from '../model/spans.js'
import { writeChromeTrace } from './chrome-trace.js'

// WebGPU's true times, to and from the stack that viewers need.

const FIRST_LANE = 3

function hasTrueTimes({ facts, tracks }: Recording): boolean {
  return facts?.timer === 'timestamp' && tracks === 'both'
}

/** Puts the units of a recording without frames under one root. */
export function withProfileRoot(recording: Recording): Recording {
  const { roots, spans: units } = recording
  if (roots.some(({ kind }) => kind === 'frame')) return recording
  const spans = new Spans(units.length + 1)
  spans.name[spans.length++] = 'profile'
  spans.size[0] = spans.capacity
  spans.cpuStartNs[0] = units.cpuStartNs[0]
  for (const [, row] of rootRows(recording))
    spans.cpuEndNs[0] = spans.cpuEndNs[spans.appendTree(units, row, 0, 0)]
  coverParents(spans, 0, false)
  return {
    ...recording,
    spans,
    roots: [{ kind: 'profile', uncertaintyNs: roots[0].uncertaintyNs }],
  }
}

/** Lays scopes end to end in the order of issue, each as wide as the time that only it covers. */
export function* stack(recording: Recording): Job<Recording> {
  if (!hasTrueTimes(recording)) return recording
  const { spans: source } = recording
  const spans = new Spans(source.length)
  const roots: Root[] = []
  let atNs = 0
  for (const [root, first] of rootRows(recording)) {
    const leaves = timedLeaves(source, first, true)
    const widthsNs = new Map(exclusiveNs(source, leaves).map((ns, index) => [leaves[index], ns]))
    const startNs = (atNs = Math.max(atNs, source.gpuStartNs[first]))
    const passNs: number[] = []
    spans.appendTree(source, first, 0, 0)
    for (let row = first; row < spans.length; row++) {
      spans.gpuStartNs[row] = atNs
      spans.gpuEndNs[row] = atNs += widthsNs.get(row) ?? 0
      if (spans.size[row] === 1) passNs.push(source.gpuStartNs[row] - startNs, source.gpuNs(row))
    }
    for (let row = first; row < spans.length; row++)
      spans.gpuEndNs[row] = spans.gpuEndNs[row + spans.size[row] - 1]
    roots.push({ ...root, busyNs: source.gpuNs(first), passNs })
    yield
  }
  return { ...recording, spans, roots }
}

/** The reverse, in place, for a recording that was read from a file. */
export function unstack(recording: Recording): void {
  const { spans } = recording
  for (const [{ kind, passNs }, first] of rootRows(recording)) {
    const startNs = spans.gpuStartNs[first]
    const rows = Array.from({ length: spans.size[first] }, (_, offset) => first + offset)
    const leaves = rows.filter((row) => spans.size[row] === 1)
    if (passNs?.length !== 2 * leaves.length) continue
    leaves.forEach((row, index) => {
      spans.gpuStartNs[row] = startNs + passNs[2 * index]
      spans.gpuEndNs[row] = spans.gpuStartNs[row] + passNs[2 * index + 1]
    })
    coverParents(spans, first, kind === 'frame')
  }
}

/** A trace in which each pass also appears at its true time, on as many lanes as overlap needs. */
export function* writeTraceWithLanes(recordings: Recording[]): Job<string[]> {
  const stacked: Recording[] = []
  for (const recording of recordings) stacked.push(yield* stack(recording))
  const pieces = yield* writeChromeTrace(stacked)
  const ending = pieces.pop()!
  for (const [index, recording] of recordings.entries()) {
    if (!hasTrueTimes(recording)) continue
    const { spans } = recording
    const laneEndsNs: number[] = []
    for (const [, first] of rootRows(recording)) {
      const events: object[] = []
      for (const row of timedLeaves(spans, first, true)) {
        let lane = laneEndsNs.findIndex((endNs) => endNs <= spans.gpuStartNs[row])
        if (lane < 0) {
          lane = laneEndsNs.length
          events.push({
            ph: 'M',
            name: 'thread_name',
            pid: index + 1,
            tid: FIRST_LANE + lane,
            args: { name: `Passes, true times ${lane + 1}` },
          })
        }
        laneEndsNs[lane] = spans.gpuEndNs[row]
        events.push({
          ph: 'X',
          name: spans.name[row],
          pid: index + 1,
          tid: FIRST_LANE + lane,
          ts: spans.gpuStartNs[row] / 1000,
          dur: spans.gpuNs(row) / 1000,
        })
      }
      if (events.length > 0) pieces.push(`,${JSON.stringify(events).slice(1, -1)}`)
      yield
    }
  }
  return [...pieces, ending]
}
