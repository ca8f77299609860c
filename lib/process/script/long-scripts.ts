// Makes stalls of the scripts that the browser lists for a long animation frame.

import { fileName } from '../../model/code-files.js'
import type { StallLog } from '../../model/stall-log.js'
import type { Cause } from '../../model/stalls.js'
import { sum } from '../../model/statistics.js'
import type { LongScript } from '../../page/frames/long-scripts.js'

const LEAST_SCRIPT_MS = 10

/** To the frame that it is in or before, less the other stalls that it holds. */
export function addLongScript(script: LongScript, { entries, causes }: StallLog): void {
  const { startMs } = script
  const index = entries.findIndex(({ endMs }) => endMs > startMs)
  const entry = entries[index]
  const isBeforeAll = entries[index - 1]?.frame !== entry?.frame - 1
  if (!entry || (isBeforeAll && startMs + script.ms < (entry.dueMs ?? entry.startMs))) return
  const held = entry.stalls.filter(
    (each) => each.startMs >= startMs && each.startMs < startMs + script.ms,
  )
  const ms = script.ms - sum(held.map((each) => each.ms))
  if (ms < LEAST_SCRIPT_MS) return
  const cause = causeOf(script)
  const causeId = `${cause.subject} ${cause.call}`
  causes.set(causeId, cause)
  entries[index] = { ...entry, stalls: [...entry.stalls, { causeId, startMs, ms, calls: 1 }] }
}

function causeOf({ functionName, url, invoker }: LongScript): Cause {
  // An invoker may be a script's address, or hold an image's.
  const call = /^\w+:\/\//.test(invoker) ? fileName(invoker) : invoker.replace(/\[.*\]/s, '')

  const subject = functionName || (url ? `a function in ${fileName(url)}` : 'an unnamed function')
  return { kind: 'script', subject, call, stack: [] }
}
