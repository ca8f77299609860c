// Chooses the names that two sides are compared under, and says what each compared row is today.

import { pathKey, type Run, type ScopeTimes } from './runs.js'
import type { LocatedChange, ScopeChange } from './types.js'

/** The runs under their former names, if some were saved before made-up names changed. Else null. */
export function underFormerNames(base: Run[], head: Run[]): [base: Run[], head: Run[]] | null {
  const all = [...base, ...head]
  if (all.every(({ hasScene }) => hasScene) || !all.some(({ former }) => former)) return null
  const renamed = (runs: Run[]) => runs.map((run) => ({ ...run, scopes: run.former ?? run.scopes }))
  return [renamed(base), renamed(head)]
}

/** Gives each change the name and the lines of code that its scope has in the head, or else the base. */
export function locate(changes: ScopeChange[], base: Run[], head: Run[]): LocatedChange[] {
  const keyOf = (context: string | null, key: string) => JSON.stringify(context) + key
  const known = new Map<string, ScopeTimes>()
  const isInHead = new Set<ScopeTimes>()
  for (const runs of [head, base]) {
    for (const { context, scopes } of runs.filter(({ hasScene }) => hasScene)) {
      for (const [key, times] of scopes) {
        if (known.has(keyOf(context, key))) continue
        known.set(keyOf(context, key), times)
        if (runs === head) isInHead.add(times)
      }
    }
  }
  const editedFrom = new Map<string, string[]>()
  for (const { context, scopes } of base) {
    for (const [key, times] of scopes) {
      if (times.editedFrom) editedFrom.set(keyOf(context, key), times.editedFrom)
    }
  }
  return changes.map((change) => {
    const key = pathKey(change.path)
    const times = known.get(keyOf(change.context, key))
    const rows = times?.rows ?? []
    const isRenamed = rows.some((path) => pathKey(path) !== key)
    // The base's lines are those of other code.
    const place = times && isInHead.has(times) ? times.place : undefined
    return {
      ...change,
      path: rows.length === 1 ? rows[0] : change.path,
      formerPath: isRenamed ? change.path : null,
      merges: rows.length > 1 ? rows : null,
      editedFrom: editedFrom.get(keyOf(change.context, key)) ?? null,
      stack: place?.stack ?? null,
      shaderAt: place?.shaderAt ?? null,
    }
  })
}
