// Stands in for the timestamp timer on a device that has none, so that its passes still get scopes.

import { MarkKind, type Marks } from '../../../model/marks.js'
import type { Spans } from '../../../model/spans.js'
import { IdleTimer } from '../idle-timer.js'
import type { PassTimer } from './timestamp-timer.js'
import { Work } from './work.js'

export class UntimedPasses extends IdleTimer implements PassTimer {
  readonly reader = null
  readonly needsDrawCalls = false
  /** By mark, oldest first. */
  readonly #work = new Map<number, Work>()
  readonly #marks: Marks

  constructor(marks: Marks, renderer: string) {
    super(marks, { renderer, unmeasured: { passes: 0, copies: 0 } })
    this.#marks = marks
  }

  add(name: string, isCopy: boolean): Work {
    const work = new Work(this.#marks.end - 1, name, isCopy)
    this.#work.set(work.mark, work)
    return work
  }

  /** A scope inside a pass has a CPU time like any other. */
  addEmpty(): void {}

  submit(submission: Work[]): [] {
    const { passes, copies } = this.facts.unmeasured!
    const newCopies = submission.filter(({ isCopy }) => isCopy).length
    // A new object each time, since snapshots keep the old one.
    this.facts.unmeasured = {
      passes: passes + submission.length - newCopies,
      copies: copies + newCopies,
    }
    return []
  }

  /** A pass with no label gets its name only after its scope has opened. */
  refine(spans: Spans, root: number, open: number): null {
    const { kind, mask } = this.#marks
    let mark = open
    for (let row = root; row < spans.length; mark++) {
      if (kind[mark & mask] === MarkKind.Close) continue
      spans.name[row] = this.#work.get(mark)?.name ?? spans.name[row]
      row++
    }
    for (const built of this.#work.keys()) {
      if (built >= mark) break
      this.#work.delete(built)
    }
    return null
  }
}
