// Gives a recording's frames their stalls: those that the page noted, and those that its script shows.

import type { WeightedStacks } from '../files/speedscope/viewer-tracks.js'
import { NS_PER_MS, rootRows, type Recording } from '../model/recording.js'
import type { CodeLookup } from '../model/stack.js'
import { Causes, withStalls, type FrameEntry } from '../model/stall-log.js'
import type { RawCapture } from './raw-capture.js'
import { FunctionFrames } from './script/function-frames.js'
import { addLongScript } from './script/long-scripts.js'
import type { Sample } from './script/samples.js'
import { scriptProfile } from './script/script-profile.js'
import { addScriptStalls } from './script/script-stalls.js'

/** The browser keeps every sample until the end. */
export const MAX_SAMPLING_MS = 600_000
const SAMPLES_ENDED = `JavaScript was sampled for the first ${MAX_SAMPLING_MS / 60_000} minutes only.`

/** With `isFromLoad`, all that came before the first frame counts as part of that. */
export function attachStalls(
  recording: Recording,
  raw: RawCapture,
  code: CodeLookup,
  isFromLoad: boolean,
): Recording {
  const entries = entriesOf(recording, raw)
  if (entries.length === 0) return recording
  const log = { entries, causes: new Causes(raw.scopeLog, code) }
  const samples = unpausedSamples(raw)
  const before = raw.frameEntries.find(({ frame }) => frame === entries[0].frame - 1)
  const fromMs = isFromLoad ? 0 : before ? unpaused(before.endMs, raw) : entries[0].startMs
  const loaded = isFromLoad ? recording.roots.find(({ kind }) => kind === 'frame') : undefined
  if (samples.length > 0)
    addScriptStalls(log, samples, fromMs, new FunctionFrames(code), loaded?.number)
  for (const script of raw.longScripts ?? []) addLongScript(script, log)

  const result = withStalls(recording, log)
  if (samples.length > 0 && entries.at(-1)!.endMs - samples[0].atMs > MAX_SAMPLING_MS) {
    result.facts!.notes = [...result.facts!.notes, SAMPLES_ENDED]
  }
  const first = loaded && result.roots[recording.roots.indexOf(loaded)]
  const firstEntry = first && entries.find(({ frame }) => frame === first.number)
  if (firstEntry) first.loadNs = Math.round(firstEntry.startMs * NS_PER_MS)
  return result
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
    .map(({ frame, startMs, endMs, dueMs, stalls }) => ({
      frame,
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
