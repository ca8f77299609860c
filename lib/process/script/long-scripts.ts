// Makes stalls of the scripts that were timed as a whole, where nothing sampled them.

import { fileName } from '../../model/code-files.js'
import type { StallLog } from '../../model/stall-log.js'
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
    const held = entry.stalls.filter((each) => each.startMs >= startMs && each.startMs < endMs)
    const waitsMs = endMs > entry.startMs ? (ownWaitsMs?.get(entry.frame) ?? 0) : 0
    const ms = script.ms - sum(held.map((each) => each.ms)) - waitsMs
    if (ms < LEAST_SCRIPT_MS) continue
    const cause = causeOf(script)
    const causeId = `${cause.subject} ${cause.call}`
    causes.set(causeId, cause)
    entries[index] = { ...entry, stalls: [...entry.stalls, { causeId, startMs, ms, calls: 1 }] }
  }
}

function causeOf({ functionName, url, invoker }: LongScript): Cause {
  // An invoker may be a script's address, or hold an image's.
  const call = /^\w+:\/\//.test(invoker) ? fileName(invoker) : invoker.replace(/\[.*\]/s, '')

  // A minifier's name says nothing.
  const name = functionName.length > 2 && functionName
  const subject = name || (url ? `a function in ${fileName(url)}` : 'an unnamed function')
  return { kind: 'script', subject, call, stack: [] }
}
