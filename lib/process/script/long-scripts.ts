// Makes stalls of the scripts that were timed as a whole, where nothing sampled them.

import { fileName } from '../../model/code-files.js'
import type { FrameEntry, StallLog } from '../../model/stall-log.js'
import type { Cause } from '../../model/stalls.js'
import { sum } from '../../model/statistics.js'
import type { LongScript } from '../../page/frames/long-scripts.js'

const LEAST_SCRIPT_MS = 1

/** Each goes to the frame that it is in or before, less the other stalls that it holds, and that frame's `ownWaitsMs`. */
export function addLongScripts(
  scripts: LongScript[],
  { entries, causes }: StallLog,
  ownWaitsMs?: Map<number, number>,
): void {
  let index = 0
  for (const script of [...scripts].sort((a, b) => a.startMs - b.startMs)) {
    const { startMs } = script
    const endMs = startMs + script.ms
    while (entries[index]?.endMs <= startMs) index++
    const entry = entries[index]
    const isBeforeAll = entries[index - 1]?.frame !== entry?.frame - 1
    if (!entry || (isBeforeAll && endMs < (entry.dueMs ?? entry.startMs))) continue
    const cause = causeOf(script)
    const causeId = `${cause.subject} ${cause.call}`
    // A frame that the app marks begins inside its callback.
    const splitMs = Math.min(Math.max(entry.startMs, startMs), endMs)
    const parts = [
      [startMs, splitMs, 0],
      [splitMs, endMs, ownWaitsMs?.get(entry.frame) ?? 0],
    ].flatMap(([fromMs, toMs, waitsMs]) => {
      const held = entry.stalls.filter((each) => each.startMs >= fromMs && each.startMs < toMs)
      const ms = toMs - fromMs - sum(held.map((each) => each.ms)) - waitsMs
      return ms >= LEAST_SCRIPT_MS ? { causeId, startMs: fromMs, ms, calls: 1 } : []
    })
    if (parts.length === 0) continue
    causes.set(causeId, cause)
    entries[index] = { ...entry, stalls: [...entry.stalls, ...parts] }
  }
}

/** By frame: how long the sync timer waited for the GPU, inside the page's script. It takes that out of `cpuMs`. */
export function syncWaitsMs(
  entries: FrameEntry[],
  cpuMs: Map<number | undefined, number>,
): Map<number, number> {
  return new Map(
    entries.map(({ frame, startMs, endMs }) => [
      frame,
      Math.max(endMs - startMs - (cpuMs.get(frame) ?? 0), 0),
    ]),
  )
}

function causeOf({ functionName, url, invoker }: LongScript): Cause {
  // An invoker may be a script's address, or hold an image's.
  const call = /^\w+:\/\//.test(invoker) ? fileName(invoker) : invoker.replace(/\[.*\]/s, '')

  // A minifier's name says nothing.
  const name = functionName.length > 2 && functionName
  const subject = name || (url ? `a function in ${fileName(url)}` : 'an unnamed function')
  return { kind: 'script', subject, call, stack: [] }
}
