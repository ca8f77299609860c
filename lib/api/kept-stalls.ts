// Keeps the stalls and the memory that the instruments note down, for a profiler's own reports, files and overlay.

import { explain } from '../analysis/findings/explain.js'
import type { Report } from '../analysis/report-types.js'
import type { Logs } from '../page/stalls/stall-writer.js'
import { longScripts, type LongScript } from '../page/frames/long-scripts.js'
import { isOwnScript } from '../page/hooks/own-code.js'
import { fileName } from '../model/code-files.js'
import type { Job } from '../model/job.js'
import { withMemory } from '../model/memory-log.js'
import { MemoryTally } from '../model/memory-tally.js'
import type { Recording } from '../model/recording.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import { UNMAPPED_CODE } from '../model/stack.js'
import { Causes, withStalls, type FrameEntry, type StallLog } from '../model/stall-log.js'
import type { Cause } from '../model/stalls.js'
import { sum } from '../model/statistics.js'
import type { Recorder } from '../core/recorder/recorder.js'
import type { Session } from '../core/recorder/session.js'
import type { InstrumentLog, StallOutputs } from './outputs.js'
import { isOwnCallback } from './own-callback.js'

/** A frame that has aged out may be kept for being slow, so the longest of those keep their stalls. */
const OLD_FRAMES_PER_SLOWEST = 8
/** The frames in flight are not yet among those that are kept. */
const SPARE_FRAMES = 64
const LEAST_SCRIPT_MS = 10
/** A long frame takes this much more than a running mean, in which each frame has this weight. */
const LONG = { ratio: 1.5, ms: 10, weight: 0.1 }

export class KeptStalls implements Logs, StallOutputs {
  /** Those that gave names. */
  engines: string[] | undefined
  readonly memory = new MemoryTally()
  longFrames = 0
  #meanMs = 0
  readonly #recorder: Recorder
  readonly #entries = new WeakMap<Session, { recent: FrameEntry[]; old: FrameEntry[] }>()

  constructor(
    recorder: Recorder,
    readonly scopeLog: ScopeLogEntry[],
  ) {
    this.#recorder = recorder
  }

  addFrame(entry: FrameEntry): void {
    const tookMs = entry.endMs - (entry.dueMs ?? entry.startMs)
    if (tookMs > this.#meanMs * LONG.ratio + LONG.ms) this.longFrames++
    this.#meanMs += (tookMs - this.#meanMs) * LONG.weight
    const { session, settings } = this.#recorder
    const kept = this.#entries.get(session!) ?? { recent: [], old: [] }
    this.#entries.set(session!, kept)
    if (kept.recent.push(entry) < settings.keepFrames + 2 * SPARE_FRAMES) return
    const lengthMs = ({ startMs, endMs, stalls }: FrameEntry) =>
      stalls.some(({ isFirstDraw }) => isFirstDraw) ? Number.MAX_VALUE : endMs - startMs
    kept.old = [...kept.old, ...kept.recent.splice(0, SPARE_FRAMES)]
      .sort((a, b) => lengthMs(b) - lengthMs(a))
      .slice(0, settings.keepSlowest * OLD_FRAMES_PER_SLOWEST)
  }

  logOf(session: Session): InstrumentLog {
    const { recent = [], old = [] } = this.#entries.get(session) ?? {}
    const causes = new Causes(this.scopeLog, UNMAPPED_CODE)
    const entries = [...old, ...recent].sort((a, b) => a.frame - b.frame)
    for (const script of longScripts()) {
      if (!isOwnCallback(script)) addScript(script, { entries, causes })
    }
    return { entries, causes, memory: this.memory.read() }
  }

  addTo(recording: Recording, log: InstrumentLog): Recording {
    const counted = withMemory(recording, log.memory, this.scopeLog, UNMAPPED_CODE)
    if (log.entries.length === 0) return counted
    return withStalls({ ...counted, facts: { ...counted.facts!, engines: this.engines } }, log)
  }

  explain(report: Report, recording: Recording): Job<Report> {
    return explain(report, recording)
  }
}

/** To the frame that it is in or before, less the other stalls that it holds. */
function addScript(script: LongScript, { entries, causes }: StallLog): void {
  const { startMs } = script
  const index = entries.findIndex(({ endMs }) => endMs > startMs)
  const entry = entries[index]
  const isBeforeAll = entries[index - 1]?.frame !== entry?.frame - 1
  if (!entry || (isBeforeAll && startMs + script.ms < (entry.dueMs ?? entry.startMs))) return
  const held = entry.stalls.filter(
    (each) => each.startMs >= startMs && each.startMs < startMs + script.ms,
  )
  const ms = script.ms - sum(held.map((each) => each.ms))
  if (ms < LEAST_SCRIPT_MS) return
  const cause = causeOf(script)
  const causeId = `${cause.subject} ${cause.call}`
  causes.set(causeId, cause)
  entries[index] = { ...entry, stalls: [...entry.stalls, { causeId, startMs, ms, calls: 1 }] }
}

function causeOf({ functionName, url, invoker }: LongScript): Cause {
  // An invoker may be a script's address, or hold an image's.
  const call = /^\w+:\/\//.test(invoker) ? fileName(invoker) : invoker.replace(/\[.*\]/s, '')
  const hasFile = url !== '' && !isOwnScript(url)
  const subject =
    functionName || (hasFile ? `a function in ${fileName(url)}` : 'an unnamed function')
  return { kind: 'script', subject, call, stack: [] }
}
