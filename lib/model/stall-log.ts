// Stalls as they are noted down, on the page's clock, and how they get into a recording.

import { editableStack, type LoggedCall } from './origin.js'
import { NS_PER_MS, type Recording, type Root } from './recording.js'
import type { ScopeLogEntry } from './scope-log.js'
import type { CodeLookup } from './stack.js'
import type { Cause, Stall } from './stalls.js'

/** It goes in the scene's log, where a later one of the same id replaces the earlier. */
export type LoggedCause = Omit<Cause, 'stack'> & LoggedCall & { id: number }

export interface LoggedStall extends Pick<Stall, 'calls' | 'bytes' | 'isFirstDraw'> {
  causeId: number | string
  startMs: number
  ms: number
}

/** All that was noted from the end of one frame to the end of the next. */
export interface FrameEntry extends Pick<Root, 'isLoading'> {
  frame: number
  startMs: number
  endMs: number
  /** Since when the page had been waiting to draw it. Absent unless an animation tick drew it. */
  dueMs?: number
  stalls: LoggedStall[]
  /** These are added outside the page. */
  callsMs?: number
  browserMs?: number
  betweenMs?: number
}

export interface StallLog {
  entries: FrameEntry[]
  causes: Causes
}

/** By id. Each gets its stack only when it is asked for, since most are of frames that are gone. */
export class Causes {
  readonly #logged = new Map<number | string, LoggedCause>()
  readonly #resolved = new Map<number | string, Cause>()
  readonly #code: CodeLookup

  constructor(log: ScopeLogEntry[], code: CodeLookup) {
    for (const entry of log) if ('cause' in entry) this.#logged.set(entry.cause.id, entry.cause)
    this.#code = code
  }

  get(causeId: number | string): Cause | undefined {
    const logged = this.#resolved.has(causeId) ? undefined : this.#logged.get(causeId)
    if (logged) {
      const { id, callers, origins, ...cause } = logged
      this.set(id, { ...cause, stack: editableStack({ callers, origins }, this.#code) })
    }
    return this.#resolved.get(causeId)
  }

  set(id: number | string, cause: Cause): void {
    this.#resolved.set(id, cause)
  }
}

/** A copy of `recording` whose roots have their stalls, and whose facts have the causes of those. */
export function withStalls(recording: Recording, log: StallLog): Recording {
  const facts = recording.facts!
  const byFrame = new Map(log.entries.map((entry) => [entry.frame, entry]))
  const causes: Record<string, Cause> = {}
  const toNs = (ms: number) => Math.round(ms * NS_PER_MS)

  const roots = recording.roots.map((root): Root => {
    const entry = byFrame.get(root.number!)
    if (!entry) return root
    const stalls = entry.stalls.flatMap(({ causeId, startMs, ms, ...rest }): Stall[] => {
      if (!log.causes.get(causeId)) return []
      // With part of the recording's id in it, joining recordings needs no renumbering.
      const cause = `${facts.recordingId.slice(0, 6)}-${causeId}`
      causes[cause] = log.causes.get(causeId)!
      return [{ cause, atNs: toNs(startMs - entry.startMs), ns: toNs(ms), ...rest }]
    })
    return {
      ...root,
      ...(entry.dueMs !== undefined && { dueNs: Math.min(toNs(entry.dueMs - entry.startMs), 0) }),
      ...(stalls.length > 0 && { stalls }),
      ...(entry.isLoading && { isLoading: true }),
      ...(entry.callsMs && { callsNs: toNs(entry.callsMs) }),
      ...(entry.browserMs && { browserNs: toNs(entry.browserMs) }),
      ...(entry.betweenMs && { betweenNs: toNs(entry.betweenMs) }),
    }
  })
  return { ...recording, roots, facts: { ...facts, causes } }
}
