// Finds the scope of each submission that WebGPU rejected, from the labels in the browser's message.

import type { ContextStatus } from '../page/agent/protocol.js'
import { describeFailedDraws } from '../analysis/findings/failed-draws.js'
import { formatCodeLine } from '../views/scope-info-text.js'
import { SUBMIT, type FailedDraws, type Rejection } from '../model/failed-draws.js'
import type { Recording } from '../model/recording.js'
import type { LoggedPlace, ScopeLogEntry } from '../model/scope-log.js'
import { toStack, type CodeLookup } from '../model/stack.js'

interface Setting {
  /** The frames of the warm-up are part of the recording. */
  keepsEarly: boolean
  log: ScopeLogEntry[]
  code: CodeLookup
}

/** A rejected submission has no times, so `assemble` may find no frame. Its error then says why. */
export function withRejections(
  assemble: () => Recording,
  status: ContextStatus,
  setting: Setting,
): Recording {
  const failedDraws = rejectedPasses(status, setting)
  if (failedDraws.length === 0) return assemble()
  try {
    const recording = assemble()
    return { ...recording, facts: { ...recording.facts!, failedDraws } }
  } catch (cause) {
    const [first] = failedDraws.sort((a, b) => b.count - a.count)
    const line = first.stack[0] ? `, at ${formatCodeLine(first.stack[0])}` : ''
    throw new Error(`no frame could be timed. ${describeFailedDraws([first])}${line}`, { cause })
  }
}

function rejectedPasses(
  { rejections = [], recordedFrames, loadingFrames }: ContextStatus,
  { keepsEarly, log, code }: Setting,
): FailedDraws[] {
  const frames = recordedFrames + (keepsEarly ? loadingFrames : 0)
  return rejections.flatMap(({ reason, pass, count: all, earlyCount }) => {
    const count = keepsEarly ? all : all - earlyCount
    if (count === 0) return []
    const place = pass && findPass(pass, log)
    const stack = toStack((place?.callers ?? []).map((caller) => code.frameOf(caller)))
    return { path: place?.path ?? null, call: SUBMIT, reason, count, frames, stack }
  })
}

/** Undefined unless just one fits. */
function findPass(
  { label, pipelineLabel }: NonNullable<Rejection['pass']>,
  log: ScopeLogEntry[],
): LoggedPlace | undefined {
  // By name, as a page's first passes may lie outside any frame.
  const byName = new Map<string, LoggedPlace>()
  for (const { place } of log.filter((entry) => 'place' in entry)) {
    if (place.target ?? place.shaders) byName.set(place.path.at(-1)!, place)
  }
  const passes = [...byName.values()]
  return [
    passes.filter(({ path }) => path.at(-1) === label),
    passes.filter(({ materials }) => materials?.includes(pipelineLabel)),
    passes,
  ].find((fitting) => fitting.length === 1)?.[0]
}
