// The stalls of one context, as they arrive from the page, and the samples that go with them.

import type { ScriptProfile } from '../files/speedscope/script-track.js'
import { MAX_SCOPES } from '../model/history.js'
import { NS_PER_MS, rootRows, type Recording } from '../model/recording.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import type { CodeLookup } from '../model/stack.js'
import { Causes, withStalls, type FrameEntry } from '../model/stall-log.js'
import { FunctionFrames } from './script/function-frames.js'
import type { Sample, Samples } from './script/samples.js'
import { scriptProfile } from './script/script-profile.js'
import { addScriptStalls } from './script/script-stalls.js'

/** A frame has at least two scopes, so its entry outlasts it. */
const MAX_ENTRIES = MAX_SCOPES
/** The browser keeps every sample until the end. */
export const MAX_SAMPLING_MS = 600_000
const SAMPLES_ENDED = `JavaScript was sampled for the first ${MAX_SAMPLING_MS / 60_000} minutes only.`

export class CapturedStalls {
  /** When the debugger stopped the page. Those moments are cut out of its clock. */
  pausesMs: [from: number, to: number][] = []
  /** The zero of its clock. */
  originMs = NaN
  samples: Samples | undefined
  readonly #entries: FrameEntry[] = []

  receive(entries: FrameEntry[]): void {
    for (const entry of entries) this.#entries.push(entry)
    if (this.#entries.length > MAX_ENTRIES) this.#entries.splice(0, MAX_ENTRIES / 10)
  }

  /** The last frame to have begun by a time since 1970, on the browser's clock. */
  frameAt(epochMs: number): number | undefined {
    return this.#entries.findLast(({ startMs }) => this.originMs + startMs <= epochMs)?.frame
  }

  /** With `isFromLoad`, all that came before the first frame counts as part of that. */
  addTo(
    recording: Recording,
    scopeLog: ScopeLogEntry[],
    code: CodeLookup,
    isFromLoad: boolean,
  ): Recording {
    const entries = this.#entriesOf(recording)
    if (entries.length === 0) return recording
    const log = { entries, causes: new Causes(scopeLog, code) }
    const samples = this.#unpausedSamples()
    const before = this.#entries.find(({ frame }) => frame === entries[0].frame - 1)
    const fromMs = isFromLoad ? 0 : before ? this.#unpaused(before.endMs) : entries[0].startMs
    const loaded = isFromLoad ? recording.roots.find(({ kind }) => kind === 'frame') : undefined
    addScriptStalls(log, samples, fromMs, new FunctionFrames(code), loaded?.number)
    const result = withStalls(recording, log)
    if (samples.length > 0 && entries.at(-1)!.endMs - samples[0].atMs > MAX_SAMPLING_MS) {
      result.facts!.notes = [...result.facts!.notes, SAMPLES_ENDED]
    }
    const first = loaded && result.roots[recording.roots.indexOf(loaded)]
    const firstEntry = first && entries.find(({ frame }) => frame === first.number)
    if (firstEntry) first.loadNs = Math.round(firstEntry.startMs * NS_PER_MS)
    return result
  }

  /** On the timeline of `recording`. Undefined if it was not sampled. */
  scriptOf(recording: Recording, code: CodeLookup): ScriptProfile | undefined {
    const entries = this.#entriesOf(recording)
    const rows = new Map(Array.from(rootRows(recording), ([{ number }, row]) => [number, row]))
    // A frame that was dropped has an entry, and no row.
    const first = entries.find(({ frame }) => rows.has(frame))
    if (!this.samples || !first) return undefined
    const zeroMs = first.startMs - recording.spans.cpuStartNs[rows.get(first.frame)!] / NS_PER_MS
    return scriptProfile(
      this.#unpausedSamples(),
      zeroMs,
      entries.at(-1)!.endMs,
      new FunctionFrames(code),
    )
  }

  /** Copies, from its first frame to its last. */
  #entriesOf({ roots }: Recording): FrameEntry[] {
    const numbers = roots.flatMap(({ number }) => number ?? [])
    return this.#entries
      .filter(({ frame }) => frame >= numbers[0] && frame <= numbers.at(-1)!)
      .map(({ frame, startMs, endMs, dueMs, stalls }) => ({
        frame,
        startMs: this.#unpaused(startMs),
        endMs: this.#unpaused(endMs),
        dueMs: dueMs && this.#unpaused(dueMs),
        stalls: stalls.map((stall) => ({ ...stall, startMs: this.#unpaused(stall.startMs) })),
      }))
  }

  #unpausedSamples(): Sample[] {
    return (this.samples?.all ?? []).flatMap((sample) => {
      const atMs = this.#unpaused(sample.atMs)
      const ms = this.#unpaused(sample.atMs + sample.ms) - atMs
      return ms > 0.001 ? { ...sample, atMs, ms } : []
    })
  }

  #unpaused(timeMs: number): number {
    return this.pausesMs.reduce(
      (ms, [from, to]) => ms - Math.min(Math.max(timeMs - from, 0), to - from),
      timeMs,
    )
  }
}
