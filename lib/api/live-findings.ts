// Keeps a running profiler's findings up to date, for a small share of the main thread's time.

import { CallTree } from '../analysis/call-tree.js'
import type { Report } from '../analysis/report-types.js'
import type { Job } from '../model/job.js'
import type { Session } from '../core/recorder/session.js'
import { warnOfOwnError } from '../core/recorder/warnings.js'
import { internalsOf } from './internals.js'
import { assembleRecording, type Outputs } from './outputs.js'
import { ownCallback } from '../core/timers/own-work.js'
import type { Profiler } from './profiler.js'
import { runInSlices } from './run-in-slices.js'

/** Short enough to fit beside a frame, so that looking for slow frames makes none. */
const SLICE_MS = 2
const PAUSE_MS = 8
/**
 * After a search it rests for so many times as long as that took, and at least so long. The short
 * rest is for when there has been a long frame since, or memory has grown.
 */
const SHORT_REST = { ratio: 25, ms: 1000 }
const LONG_REST = { ratio: 1000, ms: 10_000 }
/** With fewer, a search is slow only because its code is cold, and has little to go on. */
const FEW_FRAMES = 100

/** @internal */
export type Found = Pick<Report, 'findings' | 'slowFrames' | 'frames'>

interface Search {
  found: Found | null
  /** The state of the recording as the search began. */
  marks: number
  longFrames: number
  bytes: number
  workedMs: number
  /** Infinity while it runs. */
  endMs: number
}

const searches = new WeakMap<Session, Search>()

/**
 * What was last found in the profiler's recording, and starts a new search if one is due.
 * Null until the first is done, and for a profiler that doesn't watch stalls.
 * @internal
 */
export function readFindings(profiler: Profiler): Found | null {
  const { recorder, outputs } = internalsOf(profiler, 'showOverlay()')
  const { session } = recorder
  if (!session || !outputs.instruments || session.history.rows === 0) return null
  const last = searches.get(session)
  const { longFrames, memory } = outputs.instruments
  const now = { marks: session.marks.first, longFrames, bytes: memory.bytes }
  if (!last || isDue(last, now)) {
    const search = { ...now, found: last?.found ?? null, workedMs: 0, endMs: Infinity }
    searches.set(session, search)
    run(search, session, outputs).catch(warnOfOwnError)
  }
  return last?.found ?? null
}

function isDue(last: Search, now: Pick<Search, 'marks' | 'longFrames' | 'bytes'>): boolean {
  if (now.marks === last.marks) return false
  const restedMs = performance.now() - last.endMs
  if ((last.found?.frames ?? 0) < FEW_FRAMES) return restedMs >= SHORT_REST.ms
  const rest = now.longFrames > last.longFrames || now.bytes > last.bytes ? SHORT_REST : LONG_REST
  return restedMs >= Math.max(rest.ms, last.workedMs * rest.ratio)
}

async function run(search: Search, session: Session, outputs: Outputs): Promise<void> {
  const pause = () => new Promise<void>((resolve) => setTimeout(ownCallback(resolve), PAUSE_MS))
  // A long frame that has just been drawn must first get its GPU times.
  await session.snapshot()
  // Out of the task that brought those, which may be a frame's.
  await pause()
  let sliceStartMs = performance.now()
  search.found = await runInSlices(find(session, outputs), SLICE_MS, async () => {
    search.workedMs += performance.now() - sliceStartMs
    await pause()
    sliceStartMs = performance.now()
  })
  search.endMs = performance.now()
  search.workedMs += search.endMs - sliceStartMs
}

function* find(session: Session, outputs: Outputs): Job<Found> {
  const log = outputs.instruments!.logOf(session)
  const snapshot = session.capture()
  yield
  const recording = yield* assembleRecording(outputs, snapshot, log)
  // Findings need no statistics below the frame's own.
  const summary = yield* outputs.buildReport(recording, new CallTree(1))
  const { findings, slowFrames, frames, outliers } = yield* outputs.instruments!.explain(
    summary,
    recording,
  )
  return { findings, slowFrames, frames: frames + outliers }
}
