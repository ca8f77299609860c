import type { CallTree } from '../analysis/call-tree.js'
import type { Report } from '../analysis/report-types.js'
import type { Job } from '../model/job.js'
import type { MemoryLog, MemoryTally } from '../model/memory-tally.js'
import type { Recording } from '../model/recording.js'
import { shareable } from '../model/shareable.js'
import type { StallLog } from '../model/stall-log.js'
import type { Session } from '../core/recorder/session.js'
import type { Snapshot } from '../core/recorder/snapshot.js'

/**
 * The steps of an export that differ where passes can overlap, or stalls are watched. Each profiler
 * brings its own, so that a page which imports only `WebGLProfiler` carries neither.
 * @internal
 */
export interface Outputs {
  assemble(snapshot: Snapshot): Job<Recording>
  buildReport(recording: Recording, tree?: CallTree): Job<Report>
  writeChromeTrace(recordings: Recording[]): Job<string[]>
  stalls?: StallOutputs
}

/** @internal */
export type InstrumentLog = StallLog & { memory: MemoryLog }

/** @internal */
export interface StallOutputs {
  readonly memory: MemoryTally
  /** Rises with each frame that took far longer than those before it. A cheap sign of a new finding. */
  readonly longFrames: number
  /** A copy, as of now. */
  logOf(session: Session): InstrumentLog
  addTo(recording: Recording, log: InstrumentLog): Recording
  explain(report: Report, recording: Recording): Job<Report>
}

/** @internal */
export function* assembleRecording(
  { assemble, stalls }: Outputs,
  snapshot: Snapshot,
  log: InstrumentLog | undefined,
): Job<Recording> {
  const recording = yield* assemble(snapshot)
  return yield* shareable(log ? stalls!.addTo(recording, log) : recording)
}

/** @internal */
export function* reportOn({ buildReport, stalls }: Outputs, recording: Recording): Job<Report> {
  const report = yield* buildReport(recording)
  return stalls ? yield* stalls.explain(report, recording) : report
}
