import type { CallTree } from '../analysis/call-tree.js'
import type { Report } from '../analysis/report-types.js'
import type { Job } from '../model/job.js'
import type { MemoryTally } from '../model/memory-tally.js'
import type { Recording } from '../model/recording.js'
import { shareable } from '../model/shareable.js'
import type { StallLog } from '../model/stall-log.js'
import type { Session } from '../core/recorder/session.js'
import { assemble, type Snapshot } from '../core/recorder/snapshot.js'
import type { RawCapture } from '../process/raw-capture.js'

/**
 * The steps of an export that differ where passes can overlap, or calls are watched. Each profiler
 * brings its own, so that a page which imports only `WebGLProfiler` carries neither.
 * @internal
 */
export interface Outputs {
  buildReport(recording: Recording, tree?: CallTree): Job<Report>
  writeChromeTrace(recordings: Recording[]): Job<string[]>
  instruments?: InstrumentOutputs
}

/** @internal */
export type InstrumentLog = Omit<RawCapture, 'snapshot'>

/** @internal */
export interface InstrumentOutputs {
  readonly memory: MemoryTally
  /** Rises with each frame that took far longer than those before it. A cheap sign of a new finding. */
  readonly longFrames: number
  /** A copy, as of now. */
  logOf(session: Session): InstrumentLog
  toRecording(snapshot: Snapshot, log: InstrumentLog): Job<Recording>
  /** Under the sync timer, it needs each frame's CPU time. */
  stallsOf(log: InstrumentLog, syncCpuMs?: Map<number, number>): StallLog
  /** For a live display: the names of a path in the recorder's own rows. Once given, a name stays. */
  pathOf(ids: string[]): string[]
  explain(report: Report, recording: Recording): Job<Report>
}

/** @internal */
export function* assembleRecording(
  { instruments }: Outputs,
  snapshot: Snapshot,
  log: InstrumentLog | undefined,
): Job<Recording> {
  if (log) return yield* instruments!.toRecording(snapshot, log)
  return yield* shareable(yield* assemble(snapshot))
}

/** @internal */
export function* reportOn(
  { buildReport, instruments }: Outputs,
  recording: Recording,
): Job<Report> {
  const report = yield* buildReport(recording)
  return instruments ? yield* instruments.explain(report, recording) : report
}
