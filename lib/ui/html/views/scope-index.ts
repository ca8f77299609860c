// The scopes that a page lists, and how to find one's index by its path.

import type { Entry } from '../../../views/report-entries.js'

export const MAX_LISTED_SCOPES = 5000

export class ScopeIndex {
  /** Parents before children. */
  readonly entries: Entry[]
  readonly #indices = new Map<Entry, number>()
  readonly #children = new Map<number | null, Map<string, number>>()

  constructor(all: Entry[]) {
    // The sort is stable, and no child costs more than its parent.
    const slowest = new Set(
      all.toSorted((a, b) => b.whole.cost - a.whole.cost).slice(0, MAX_LISTED_SCOPES),
    )
    for (const entry of all) {
      const parent = entry.parent && this.#indices.get(entry.parent)
      if (!slowest.has(entry) || parent === undefined) continue
      const siblings = this.#children.get(parent) ?? new Map<string, number>()
      this.#children.set(parent, siblings.set(entry.scope.path.at(-1)!, this.#indices.size))
      this.#indices.set(entry, this.#indices.size)
    }
    this.entries = [...this.#indices.keys()]
  }

  of(entry: Entry | null): number | null {
    return (entry && this.#indices.get(entry)) ?? null
  }

  /** A null parent is the top. */
  child(parent: number | null, name: string): number | undefined {
    return this.#children.get(parent)?.get(name)
  }

  at(path: string[]): number | null {
    let index: number | null | undefined = null
    for (const name of path) if (index !== undefined) index = this.child(index, name)
    return index ?? null
  }
}
