// Keeps what the instruments note down, for a profiler's own reports, files and overlay.

import { explain } from '../analysis/findings/explain.js'
import type { Report } from '../analysis/report-types.js'
import type { Logs } from '../page/stalls/stall-writer.js'
import { followScripts, type LongScript } from '../page/frames/long-scripts.js'
import { isOwnScript } from '../page/hooks/own-code.js'
import type { Job } from '../model/job.js'
import { MemoryTally } from '../model/memory-tally.js'
import type { Recording } from '../model/recording.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import { UNMAPPED_CODE } from '../model/stack.js'
import { Causes, type FrameEntry, type StallLog } from '../model/stall-log.js'
import type { Recorder } from '../core/recorder/recorder.js'
import type { Session } from '../core/recorder/session.js'
import type { InstrumentLog, InstrumentOutputs } from './outputs.js'
import type { Snapshot } from '../core/recorder/snapshot.js'
import { hasPanelTracks, PanelTracks } from './panel-tracks.js'
import { RowNames } from '../process/row-names.js'
import { addLongScripts, syncWaitsMs } from '../process/script/long-scripts.js'
import { toRecording } from '../process/to-recording.js'
import { nameCause } from '../process/with-scope-info.js'

/** A frame that has aged out may be kept for being slow, so the longest of those keep their stalls. */
const OLD_FRAMES_PER_SLOWEST = 8
/** The frames in flight are not yet among those that are kept. */
const SPARE_FRAMES = 64

/** A long frame takes this much more than a running mean, in which each frame has this weight. */
const LONG = { ratio: 1.25, ms: 2, weight: 0.1 }

export class KeptLogs implements Logs, InstrumentOutputs {
  /** Those that gave names. */
  engines: string[] = []
  readonly scopeLog: ScopeLogEntry[] = []
  readonly memory = new MemoryTally()
  longFrames = 0
  readonly stopTracks: (() => void) | undefined
  #meanMs = 0
  readonly #recorder: Recorder
  readonly #entries = new WeakMap<Session, { recent: FrameEntry[]; old: FrameEntry[] }>()
  readonly #newScripts = followScripts()
  /** By the frame after which they became known, so that they age out with it. */
  readonly #scripts = new WeakMap<FrameEntry, LongScript[]>()
  readonly #liveNames = new RowNames(this.scopeLog, UNMAPPED_CODE)
  readonly #tracks = hasPanelTracks() ? new PanelTracks(this.scopeLog) : undefined
  #hasShownNames = false

  constructor(recorder: Recorder) {
    this.#recorder = recorder
    if (this.#tracks) this.stopTracks = recorder.observe(this.#tracks)
  }

  addFrame(entry: FrameEntry): void {
    const tookMs = entry.endMs - (entry.dueMs ?? entry.startMs)
    if (tookMs > this.#meanMs * LONG.ratio + LONG.ms) this.longFrames++
    this.#meanMs += (tookMs - this.#meanMs) * LONG.weight
    this.#keepScripts(entry)
    this.#tracks?.addFrame(entry)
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
    if (recent.length > 0) this.#keepScripts(recent.at(-1)!)
    const frameEntries = [...old, ...recent].sort((a, b) => a.frame - b.frame)
    return {
      scopeLog: this.scopeLog,
      frameEntries,
      memory: this.memory.read(),
      engines: this.engines,
      longScripts: frameEntries
        .flatMap((entry) => this.#scripts.get(entry) ?? [])
        // The app may share our script, whose name would then say nothing.
        .map((script) => (script.url && isOwnScript(script.url) ? { ...script, url: '' } : script)),
    }
  }

  *toRecording(snapshot: Snapshot, log: InstrumentLog): Job<Recording> {
    if (this.#hasShownNames) this.#settleNewNames()
    const liveNames = this.#hasShownNames ? this.#liveNames : undefined
    return (yield* toRecording({ ...log, snapshot }, { liveNames })).recording
  }

  stallsOf(
    { frameEntries, longScripts }: InstrumentLog,
    syncCpuMs?: Map<number, number>,
  ): StallLog {
    const log = { entries: [...frameEntries], causes: new Causes(this.scopeLog, UNMAPPED_CODE) }
    addLongScripts(longScripts ?? [], log, syncCpuMs && syncWaitsMs(frameEntries, syncCpuMs))
    this.#settleNewNames()
    const ids = new Set(log.entries.flatMap(({ stalls }) => stalls.map(({ causeId }) => causeId)))
    for (const id of ids) nameCause(log.causes.get(id)!, this.#liveNames)
    return log
  }

  pathOf(ids: string[]): string[] {
    this.#settleNewNames()
    return this.#liveNames.pathOf(ids)
  }

  explain(report: Report, recording: Recording): Job<Report> {
    return explain(report, recording)
  }

  #keepScripts(entry: FrameEntry): void {
    const fresh = this.#newScripts()
    if (fresh.length > 0) this.#scripts.set(entry, [...(this.#scripts.get(entry) ?? []), ...fresh])
  }

  #settleNewNames(): void {
    this.#hasShownNames = true
    const added = this.#liveNames.readLog()
    if (added.length > 0) this.#liveNames.settle(added)
  }
}
