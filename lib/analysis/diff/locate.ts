// Says where in the user's code each compared scope is.

import { pathKey, type Run, type ScopeTimes } from './runs.js'
import type { LocatedChange, ScopeChange } from './types.js'

/** The lines are the head's, as the base's are those of other code. */
export function locate(changes: ScopeChange[], base: Run[], head: Run[]): LocatedChange[] {
  return changes.map((change) => {
    const key = pathKey(change.path)
    const firstIn = <Field extends keyof ScopeTimes>(runs: Run[], field: Field) =>
      runs
        .filter(({ context }) => context === change.context)
        .map(({ scopes }) => scopes.get(key)?.[field])
        .find(Boolean)
    const place = firstIn(head, 'place')
    return {
      ...change,
      editedFrom: firstIn(base, 'editedFrom') ?? null,
      stack: place?.stack ?? null,
      madeAt: place?.madeAt ?? null,
      shaderAt: place?.shaderAt ?? null,
    }
  })
}
