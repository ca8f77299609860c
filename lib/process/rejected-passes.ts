// Finds the scope of each submission that WebGPU rejected, from the labels in the browser's message.

import { describeFailedDraws } from '../analysis/findings/failed-draws.js'
import { formatCodeLine } from '../views/scope-info-text.js'
import { SUBMIT, type FailedDraws, type Rejection } from '../model/failed-draws.js'
import type { LoggedPlace, ScopeLogEntry } from '../model/scope-log.js'
import { toStack, type CodeLookup } from '../model/stack.js'
import type { FrameRange } from '../model/drawn-frames.js'
import type { RowNames } from './row-names.js'

const MAX_REASONS = 20

/** Those in the frames that are kept. Reasons that differ only in their numbers are one. */
export function rejectedPasses(
  rejections: Rejection[],
  { from, to }: FrameRange,
  log: ScopeLogEntry[],
  code: CodeLookup,
): FailedDraws[] {
  const found = new Map<string, FailedDraws>()
  for (const { reason, pass, drawnFrames, count } of rejections) {
    if (drawnFrames < from || drawnFrames >= to) continue
    const key = JSON.stringify([reason.replace(/\d+/g, ''), pass])
    if (!found.has(key)) {
      if (found.size >= MAX_REASONS) continue
      const place = pass && findPass(pass, log)
      const stack = toStack((place?.callers ?? []).map((caller) => code.frameOf(caller)))
      found.set(key, {
        path: place?.path ?? null,
        call: SUBMIT,
        reason,
        count: 0,
        frames: to - from,
        stack,
      })
    }
    found.get(key)!.count += count
  }
  return [...found.values()]
}

/** A rejected submission has no times, so there may be no frame to report. This says why. */
export function whyNoFrame(rejected: FailedDraws[], names: RowNames): string {
  const [first] = [...rejected].sort((a, b) => b.count - a.count)
  const line = first.stack[0] ? `, at ${formatCodeLine(first.stack[0])}` : ''
  const path = first.path && names.pathOf(first.path)
  return `no frame could be timed. ${describeFailedDraws([{ ...first, path }])}${line}`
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
