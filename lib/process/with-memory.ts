// How the memory that was added up in the page gets into a recording.

import type { LoggedGroup, MemoryLog, MemoryStep } from '../model/memory-tally.js'
import {
  MAX_HISTORY_POINTS,
  type Memory,
  type MemoryPoint,
  type ResourceGroup,
} from '../model/memory.js'
import { editableStack } from '../model/origin.js'
import type { Recording } from '../model/recording.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import type { CodeLookup } from '../model/stack.js'

type Group = Memory['groups'][number]

/**
 * A copy of `recording` that has its memory, and says that its work was counted. `actionsEnd` is the
 * frame in which a script stopped acting on the page, after which a leak may rest.
 */
export function withMemory(
  recording: Recording,
  log: MemoryLog,
  scopeLog: ScopeLogEntry[],
  code: CodeLookup,
  actionsEnd: number = Infinity,
): Recording {
  const { steps, loss, isPartial } = log
  const end = steps.at(-1)
  if (!end) return recording
  const numbers = recording.roots.flatMap(({ number, outlier }) => (outlier ? [] : (number ?? [])))
  const first = numbers[0] ?? 0
  const last = Math.max(numbers.at(-1) ?? 0, end.frame)
  const historyEnd = loss && loss.frame >= first ? Math.min(loss.frame, last) : last
  const before = steps.filter(({ frame }) => frame < first)
  const during = steps.slice(before.length)

  const groups = new Groups(scopeLog, code)
  for (const step of before) groups.apply(step)
  for (const step of during) groups.apply(step, step.frame <= historyEnd ? first : undefined)
  const memory: Memory = {
    bytes: end.bytes,
    peakBytes: end.peakBytes,
    ...(isPartial && { isPartial }),
    groups: groups.list(),
    frames: [first, Math.min(historyEnd, actionsEnd)],
    totals: [
      [first - 1, before.at(-1)?.bytes ?? 0],
      ...during.map(({ frame, bytes }): [number, number] => [frame, bytes]),
    ],
    ...(loss && { loss: lossOf(loss, new Groups(scopeLog, code)) }),
  }
  return { ...recording, facts: { ...recording.facts!, hasCounts: true, memory } }
}

function lossOf(step: MemoryStep, groups: Groups): Memory['loss'] {
  groups.apply(step)
  return { frame: step.frame, bytes: step.bytes, groups: groups.list() }
}

/** Joins the page's groups that have the same name and differ only in frames of libraries. */
class Groups {
  readonly #logged = new Map<number, LoggedGroup>()
  readonly #code: CodeLookup
  readonly #byKey = new Map<string, Group>()
  readonly #byId = new Map<number, { group: Group; count: number; bytes: number }>()

  constructor(scopeLog: ScopeLogEntry[], code: CodeLookup) {
    for (const entry of scopeLog)
      if ('group' in entry) this.#logged.set(entry.group.id, entry.group)
    this.#code = code
  }

  /** With `firstFrame`, the step goes into the histories that begin there. */
  apply({ frame, amounts }: MemoryStep, firstFrame?: number): void {
    const earlier = new Map<Group, Pick<ResourceGroup, 'count' | 'bytes'>>()
    for (const [id, [count, bytes]] of Object.entries(amounts)) {
      const part = this.#partOf(Number(id))
      const { group } = part
      const isOlder = this.#logged.get(Number(id))?.isOlder
      if (!isOlder && !earlier.has(group))
        earlier.set(group, { count: group.count, bytes: group.bytes })
      group.count += count - part.count
      group.bytes += bytes - part.bytes
      Object.assign(part, { count, bytes })
    }
    if (firstFrame === undefined) return
    for (const [group, { count, bytes }] of earlier) {
      if (group.count === count && group.bytes === bytes) continue
      group.history ??= [[firstFrame - 1, count, bytes]]
      group.history.push([frame, group.count, group.bytes])
    }
  }

  list(): Group[] {
    return [...this.#byKey.values()]
      .filter(({ count, history }) => count > 0 || history)
      .map((group) => (group.history ? { ...group, history: thinned(group.history) } : group))
      .sort((a, b) => b.bytes - a.bytes)
  }

  #partOf(id: number) {
    if (!this.#byId.has(id)) {
      // A page that went away may not have sent all of its log.
      const {
        kind = 'buffer',
        name = 'unknown',
        callers = [],
        origins,
      } = this.#logged.get(id) ?? {}
      // A stack from loading runs through a bundler's own code, which needs no note.
      const stack = editableStack({ callers, origins }, this.#code, true)
      const key = JSON.stringify([kind, name, stack])
      if (!this.#byKey.has(key)) this.#byKey.set(key, { kind, name, count: 0, bytes: 0, stack })
      this.#byId.set(id, { group: this.#byKey.get(key)!, count: 0, bytes: 0 })
    }
    return this.#byId.get(id)!
  }
}

/** Evenly, keeping both ends. */
function thinned(points: MemoryPoint[]): MemoryPoint[] {
  if (points.length <= MAX_HISTORY_POINTS) return points
  const stride = (points.length - 1) / (MAX_HISTORY_POINTS - 1)
  return Array.from(
    { length: MAX_HISTORY_POINTS },
    (_, index) => points[Math.round(index * stride)],
  )
}
