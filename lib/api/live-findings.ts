// Keeps a running profiler's findings up to date, for a small share of the main thread's time.

import { CallTree } from '../analysis/call-tree.js'
import type { Report } from '../analysis/report-types.js'
import type { Job } from '../model/job.js'
import type { Session } from '../recorder/session.js'
import { warnOfOwnError } from '../recorder/warnings.js'
import { internalsOf } from './internals.js'
import { assembleRecording, type Outputs } from './outputs.js'
import { ownCallback } from './own-callback.js'
import type { Profiler } from './profiler.js'
import { runInSlices } from './run-in-slices.js'

/** Short enough to fit beside a frame, so that looking for slow frames makes none. */
const SLICE_MS = 2
const PAUSE_MS = 8
const LEAST_REST_MS = 1000
/** After each search it rests for this many times as long as it worked. */
const REST_RATIO = 100
const FEW_FRAMES = 100

/** @internal */
export type Found = Pick<Report, 'findings' | 'slowFrames' | 'frames'>

interface Search {
  found: Found | null
  /** How many marks the session had when it was last searched. */
  marks: number
  nextMs: number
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
  if (!session || !outputs.stalls || session.history.rows === 0) return null
  const search = searches.get(session) ?? { found: null, marks: 0, nextMs: 0 }
  searches.set(session, search)
  if (search.marks !== session.marks.first && performance.now() >= search.nextMs) {
    search.marks = session.marks.first
    search.nextMs = Infinity
    renew(search, session, outputs).catch(warnOfOwnError)
  }
  return search.found
}

async function renew(search: Search, session: Session, outputs: Outputs): Promise<void> {
  let workedMs = 0
  let sliceStartMs = performance.now()
  search.found = await runInSlices(find(session, outputs), SLICE_MS, async () => {
    workedMs += performance.now() - sliceStartMs
    await new Promise<void>((resolve) => setTimeout(ownCallback(resolve), PAUSE_MS))
    sliceStartMs = performance.now()
  })
  workedMs += performance.now() - sliceStartMs
  // The first searches are slow only because their code is cold.
  const restMs = search.found.frames < FEW_FRAMES ? 0 : workedMs * REST_RATIO
  search.nextMs = performance.now() + Math.max(LEAST_REST_MS, restMs)
}

function* find(session: Session, outputs: Outputs): Job<Found> {
  const log = outputs.stalls!.logOf(session)
  const snapshot = session.capture()
  yield
  const recording = yield* assembleRecording(outputs, snapshot, log)
  // Findings need no statistics below the frame's own.
  const summary = yield* outputs.buildReport(recording, new CallTree(1))
  const { findings, slowFrames, frames, outliers } = yield* outputs.stalls!.explain(
    summary,
    recording,
  )
  return { findings, slowFrames, frames: frames + outliers }
}
