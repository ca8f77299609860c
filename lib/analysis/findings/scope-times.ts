// Each scope's own GPU time, frame by frame, so that one frame can be set beside the usual.

import { DRAWS } from '../../model/counters.js'
import type { Spans } from '../../model/spans.js'
import { median } from '../../model/statistics.js'
import { gpuWaitsNs } from './wall-times.js'

/** Beyond these, a scope's time counts as its parent's. */
const MAX_DEPTH = 32
const MAX_PATHS = 20_000

export class ScopeTimes {
  readonly children = new Map<string, ScopeTimes>()
  /** By the row of the frame's root. */
  readonly ownNs = new Map<number, number>()
  draws = 0
  #medianNs: number | undefined

  constructor(readonly path: string[]) {}

  /** `path` leaves out the root, which is named otherwise in the frames before a page's loop. */
  find(path: string[]): ScopeTimes | undefined {
    return path.reduce<ScopeTimes | undefined>((scope, name) => scope?.children.get(name), this)
  }

  /** Over the frames that hold it. */
  medianNs(): number {
    return (this.#medianNs ??= median([...this.ownNs.values()]))
  }

  /** With all that is inside it, in one frame. */
  wholeNs(rootRow: number): number {
    let ns = this.ownNs.get(rootRow) ?? 0
    for (const child of this.children.values()) ns += child.wholeNs(rootRow)
    return ns
  }
}

export class TimesByScope {
  readonly top = new ScopeTimes([])
  /** By the row of the frame's root. */
  readonly scopesIn = new Map<number, ScopeTimes[]>()
  readonly #isWallTime: boolean
  #paths = 0

  /** The sync timer's wall times hold the CPU's too, which is taken out: stalls account for that. */
  constructor(isWallTime: boolean) {
    this.#isWallTime = isWallTime
  }

  add(spans: Spans, rootRow: number): void {
    const scopes: ScopeTimes[] = []
    const gpuNs = this.#isWallTime ? gpuWaitsNs(spans, rootRow) : (row: number) => spans.gpuNs(row)
    const visit = (row: number, scope: ScopeTimes) => {
      let ownNs = gpuNs(row)
      for (let child = row + 1; child < row + spans.size[row]; child += spans.size[child]) {
        const inner = this.#childOf(scope, spans.name[child])
        if (!inner) continue
        ownNs -= gpuNs(child)
        visit(child, inner)
      }
      if (!scope.ownNs.has(rootRow)) scopes.push(scope)
      scope.ownNs.set(rootRow, (scope.ownNs.get(rootRow) ?? 0) + Math.max(ownNs, 0))
      scope.draws += spans.counts.columns[DRAWS]?.[row] || 0
    }
    visit(rootRow, this.top)
    this.scopesIn.set(rootRow, scopes)
  }

  #childOf({ children, path }: ScopeTimes, name: string): ScopeTimes | undefined {
    if (!children.has(name) && path.length < MAX_DEPTH && this.#paths++ < MAX_PATHS) {
      children.set(name, new ScopeTimes([...path, name]))
    }
    return children.get(name)
  }
}
