// Stalls as the page notes them down, on its own clock, and how they get into a recording.

import { NS_PER_MS, rootRows, type Recording, type Root } from './recording.js'
import { toStack, type Caller, type CodeLookup } from './stack.js'
import type { Cause, Stall } from './stalls.js'

/** It goes in the scene's log, where a later one of the same id replaces the earlier. */
export type LoggedCause = Omit<Cause, 'stack'> & { id: number; callers: Caller[] }

export interface LoggedStall extends Pick<Stall, 'calls' | 'bytes' | 'firstDrawRow'> {
  causeId: number
  startMs: number
  ms: number
}

/** All that was noted from the end of one frame to the end of the next. */
export interface FrameEntry {
  frame: number
  /** Since when the page had been waiting to draw it. Absent if it was drawn on demand. */
  dueMs?: number
  stalls: LoggedStall[]
}

/** A copy of `recording` whose frames have their stalls, and whose facts have the causes of those. */
export function withStalls(
  recording: Recording,
  entries: FrameEntry[],
  logged: LoggedCause[],
  code: CodeLookup,
): Recording {
  const { spans, facts, clockOriginMs } = recording
  const loggedById = new Map(logged.map((cause) => [cause.id, cause]))
  const byFrame = new Map(entries.map((entry) => [entry.frame, entry]))
  const causes: Record<string, Cause> = { ...facts!.causes }

  function keyOf(causeId: number): string {
    const key = causeKey(recording, causeId)
    if (key in causes) return key
    const { callers, ...cause }: Omit<LoggedCause, 'id'> & { id?: number } =
      loggedById.get(causeId)!
    delete cause.id
    causes[key] = { ...cause, stack: toStack(callers.map((caller) => code.frameOf(caller))) }
    return key
  }

  const roots = [...rootRows(recording)].map(([root, row]): Root => {
    const entry = byFrame.get(root.number!)
    if (!entry) return root
    const fromStartNs = (timeMs: number) =>
      Math.round((timeMs - clockOriginMs!) * NS_PER_MS - spans.cpuStartNs[row])
    const stalls = entry.stalls
      .filter(({ causeId }) => loggedById.has(causeId))
      .map(({ causeId, startMs, ms, ...rest }) => {
        const times = { atNs: fromStartNs(startMs), ns: Math.round(ms * NS_PER_MS) }
        return { cause: keyOf(causeId), ...times, ...rest }
      })
    return {
      ...root,
      ...(entry.dueMs !== undefined && { dueNs: Math.min(fromStartNs(entry.dueMs), 0) }),
      ...(stalls.length > 0 && { stalls: [...(root.stalls ?? []), ...stalls] }),
    }
  })
  return { ...recording, roots, facts: { ...facts!, causes } }
}

/** It begins with part of the recording's id, so that joining recordings needs no renumbering. */
export function causeKey({ facts }: Recording, id: number | string): string {
  return `${facts!.recordingId.slice(0, 6)}-${id}`
}
