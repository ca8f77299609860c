// Gives a recording's frames their stalls: those that the page noted, and those that its script shows.

import type { WeightedStacks } from '../files/speedscope/viewer-tracks.js'
import { NS_PER_MS, rootRows, type Recording } from '../model/recording.js'
import type { CodeLookup } from '../model/stack.js'
import { Causes, withStalls, type FrameEntry } from '../model/stall-log.js'
import type { ThreadLog } from '../model/thread.js'
import type { RawCapture } from './raw-capture.js'
import { FunctionFrames } from './script/function-frames.js'
import { addLongScripts, syncWaitsMs } from './script/long-scripts.js'
import type { Sample } from './script/samples.js'
import { scriptProfile } from './script/script-profile.js'
import { addScriptStalls } from './script/script-stalls.js'

/** The browser keeps every sample until the end. */
export const MAX_SAMPLING_MS = 600_000
const SAMPLES_ENDED = `JavaScript was sampled for the first ${MAX_SAMPLING_MS / 60_000} minutes only.`

/**
 * `first frame`: all that came before the first frame counts as part of that. `all`: the page drew
 * only while it loaded. With neither, a page session has waited for the loading to end.
 */
export type Loading = 'first frame' | 'all' | undefined

export function attachStalls(
  recording: Recording,
  raw: RawCapture,
  code: CodeLookup,
  loading: Loading,
): Recording {
  const entries = entriesOf(recording, raw)
  if (entries.length === 0) return recording
  const isFromLoad = loading === 'first frame'
  if (raw.session && !isFromLoad) for (const entry of entries) entry.isLoading = loading && true
  const log = { entries, causes: new Causes(raw.scopeLog, code) }
  const samples = unpausedSamples(raw)
  const before = raw.frameEntries.find(({ frame }) => frame === entries[0].frame - 1)
  const fromMs = isFromLoad ? 0 : before ? unpaused(before.endMs, raw) : entries[0].startMs
  const loaded = isFromLoad ? recording.roots.find(({ kind }) => kind === 'frame') : undefined
  const { inputs = [], tasks = [] } = raw.session?.thread ?? {}
  if (samples.length > 0) {
    const unpausedInputs = inputs.map(([type, atMs]): [string, number] => [
      type,
      unpaused(atMs, raw),
    ])
    const sampled = { samples, inputs: unpausedInputs, fromMs, loadedFrame: loaded?.number }
    addScriptStalls(log, sampled, new FunctionFrames(code))
  }
  const cpuMs = () =>
    new Map(
      Array.from(rootRows(recording), ([{ number }, row]) => [
        number,
        recording.spans.cpuNs(row) / NS_PER_MS,
      ]),
    )
  const waitsMs = recording.facts!.timer === 'sync' ? syncWaitsMs(entries, cpuMs()) : undefined
  addLongScripts(raw.longScripts ?? [], log, waitsMs)
  addTasks(
    entries,
    tasks.map(([from, to]) => [unpaused(from, raw), unpaused(to, raw)]),
    fromMs,
  )

  const result = withStalls(recording, log)
  if (samples.length > 0 && entries.at(-1)!.endMs - samples[0].atMs > MAX_SAMPLING_MS) {
    result.facts!.notes = [...result.facts!.notes, SAMPLES_ENDED]
  } else if (samples.length > 0) result.facts!.isSampled = true
  const first = loaded && result.roots[recording.roots.indexOf(loaded)]
  const firstEntry = first && entries.find(({ frame }) => frame === first.number)
  if (firstEntry) first.loadNs = Math.round(firstEntry.startMs * NS_PER_MS)
  return result
}

/** Each goes to the frame after it. From that frame's start on, its time is the frame's own. */
function addTasks(entries: FrameEntry[], tasks: ThreadLog['tasks'], fromMs: number): void {
  let index = 0
  for (const [startMs, endMs] of tasks.filter(([startMs]) => startMs >= fromMs)) {
    while (entries[index]?.endMs <= startMs) index++
    const entry = entries[index]
    if (entry && startMs < entry.startMs)
      entry.betweenMs = (entry.betweenMs ?? 0) + Math.min(endMs, entry.startMs) - startMs
  }
}

/** The sampled JavaScript, on the timeline of `recording`. Undefined if there is none. */
export function scriptOf(
  recording: Recording,
  raw: RawCapture,
  code: CodeLookup,
): WeightedStacks | undefined {
  if (!raw.session?.samples) return undefined
  const entries = entriesOf(recording, raw)
  const rows = new Map(Array.from(rootRows(recording), ([{ number }, row]) => [number, row]))
  // A frame that was dropped has an entry, and no row.
  const first = entries.find(({ frame }) => rows.has(frame))
  if (!first) return undefined
  const zeroMs = first.startMs - recording.spans.cpuStartNs[rows.get(first.frame)!] / NS_PER_MS
  return scriptProfile(
    unpausedSamples(raw),
    zeroMs,
    entries.at(-1)!.endMs,
    new FunctionFrames(code),
  )
}

/** Copies, from its first frame to its last. */
function entriesOf({ roots }: Recording, raw: RawCapture): FrameEntry[] {
  const numbers = roots.flatMap(({ number }) => number ?? [])
  return raw.frameEntries
    .filter(({ frame }) => frame >= numbers[0] && frame <= numbers.at(-1)!)
    .map(({ startMs, endMs, dueMs, stalls, ...others }) => ({
      ...others,
      startMs: unpaused(startMs, raw),
      endMs: unpaused(endMs, raw),
      dueMs: dueMs && unpaused(dueMs, raw),
      stalls: stalls.map((stall) => ({ ...stall, startMs: unpaused(stall.startMs, raw) })),
    }))
}

function unpausedSamples(raw: RawCapture): Sample[] {
  return (raw.session?.samples?.all ?? []).flatMap((sample) => {
    const atMs = unpaused(sample.atMs, raw)
    const ms = unpaused(sample.atMs + sample.ms, raw) - atMs
    return ms > 0.001 ? { ...sample, atMs, ms } : []
  })
}

/** The moments for which the debugger stopped the page are cut out of its clock. */
function unpaused(timeMs: number, { session }: RawCapture): number {
  return (session?.pausesMs ?? []).reduce(
    (ms, [from, to]) => ms - Math.min(Math.max(timeMs - from, 0), to - from),
    timeMs,
  )
}
