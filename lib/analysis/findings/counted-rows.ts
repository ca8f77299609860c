// Walks the scopes of one frame that counted something.

import type { Counter } from '../../model/counters.js'
import type { Spans } from '../../model/spans.js'

export function* countedRows(
  spans: Spans,
  root: number,
  counter: Counter,
): Generator<[path: string[], row: number]> {
  const counts = spans.counts.columns[counter]
  const open: number[] = []
  for (let row = root; counts && row < root + spans.size[root]; row++) {
    while (open.length > 0 && open.at(-1)! + spans.size[open.at(-1)!] <= row) open.pop()
    open.push(row)
    if (counts[row] > 0) yield [open.map((each) => spans.name[each]), row]
  }
}
