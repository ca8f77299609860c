// Makes a recording of a raw capture: picks its frames, settles its names, and attaches stalls and
// memory. `record`, `attach()` and a page's own reports all come through here.

import { assembleWithPasses } from '../core/recorder/pass-snapshot.js'
import type { Job } from '../model/job.js'
import { withMemory } from './with-memory.js'
import type { Recording } from '../model/recording.js'
import { CleanNames, shareable } from '../model/shareable.js'
import { UNMAPPED_CODE, type CodeLookup } from '../model/stack.js'
import { attachStalls } from './attach-stalls.js'
import { pickFrames } from './pick-frames.js'
import type { RawCapture } from './raw-capture.js'
import { rejectedPasses, whyNoFrame } from './rejected-passes.js'
import { RowNames } from './row-names.js'
import { keptRange, type LoadingFrames } from './stage.js'
import { withScopeInfo } from './with-scope-info.js'

export interface Reading {
  /** Without it, stacks go through no source map. */
  code?: CodeLookup
  /** The frames of the warm-up are kept, as far as this lets them be. */
  loading?: LoadingFrames
  /** All that came before the first frame counts as part of that. */
  isFromLoad?: boolean
  /** Those that a live view has shown already, which are kept. */
  liveNames?: RowNames
  /** Adds what only a page session has, so that a page need not carry the code for that. */
  complete?(recording: Recording): Recording
}

/** Between a scope's path in a recording, and the ids by which the page knows it. */
export interface ScopePaths {
  /** Undefined for a scope that has no place. */
  toPage(path: string[]): string[] | undefined
  fromPage(ids: string[]): string[]
}

/** Throws, saying why, if the capture holds nothing valid. */
export function* toRecording(
  whole: RawCapture,
  {
    code = UNMAPPED_CODE,
    loading,
    isFromLoad = false,
    liveNames,
    complete = (same) => same,
  }: Reading = {},
): Job<{ recording: Recording; paths: ScopePaths }> {
  const { session, scopeLog, engines } = whole
  const range = session && keptRange(session.counts, session.warmUp, loading)
  const raw = range ? pickFrames(whole, session, range) : whole
  const failedDraws = range ? rejectedPasses(session.rejections, range, scopeLog, code) : []

  const names = liveNames ?? new RowNames(scopeLog, code)
  names.readLog()

  let timed: Recording
  try {
    timed = yield* assembleWithPasses(raw.snapshot)
  } catch (cause) {
    if (failedDraws.length === 0) throw cause
    throw new Error(whyNoFrame(failedDraws, names), { cause })
  }
  if (engines.length > 0) timed.facts!.engines = engines
  if (failedDraws.length > 0) timed.facts!.failedDraws = failedDraws

  const explained = attachStalls(timed, raw, code, isFromLoad ? 'first frame' : loading && 'all')
  yield
  const { recording: named, pagePaths } = yield* withScopeInfo(explained, scopeLog, code, names)
  const counted = withMemory(named, raw.memory, scopeLog, code, session?.actionsEndNumber)
  const clean = new CleanNames()
  const recording = yield* shareable(complete(counted), clean)

  const fromPage = (ids: string[]) => names.pathOf(ids).map((name) => clean.of(name))
  let byPath: Map<string, string[]> | undefined
  function toPage(path: string[]): string[] | undefined {
    byPath ??= new Map(pagePaths.map((ids) => [JSON.stringify(fromPage(ids)), ids]))
    return byPath.get(JSON.stringify(path))
  }
  return { recording, paths: { toPage, fromPage } }
}
