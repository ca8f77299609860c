// Puts the scene that the instruments note down into a profiler's own reports and files.

import { sceneOf, type ScopeLogEntry } from '../model/scope-log.js'
import type { ScopeInfo } from '../model/scope-info.js'
import { UNMAPPED_CODE } from '../model/stack.js'
import type { Recorder } from '../core/recorder/recorder.js'
import type { Session } from '../core/recorder/session.js'

const stopsByRecorder = new WeakMap<Recorder, () => void>()

/** Returns the log to write to. It serves this recording and later ones, until another takes its place. */
export function keepScopeInfo(recorder: Recorder): ScopeLogEntry[] {
  const log: ScopeLogEntry[] = []
  let read: { scene: ScopeInfo; entries: number } | undefined
  function readScopeInfo(): ScopeInfo {
    if (read?.entries !== log.length) {
      read = { scene: sceneOf(log, UNMAPPED_CODE), entries: log.length }
    }
    return read.scene
  }
  const afterStart = ({ facts }: Session) => void (facts.readScopeInfo = readScopeInfo)
  if (recorder.writer) afterStart(recorder.session!)
  stopsByRecorder.get(recorder)?.()
  stopsByRecorder.set(recorder, recorder.observe({ afterStart }))
  return log
}
