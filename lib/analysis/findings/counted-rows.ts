// What the scopes of one frame counted.

import type { Counter } from '../../model/counters.js'
import type { Spans } from '../../model/spans.js'
import { sum } from '../../model/statistics.js'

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

/** With all that is inside it. */
export function totalOf(spans: Spans, row: number, counter: Counter): number {
  return sum(spans.counts.columns[counter]?.subarray(row, row + spans.size[row]) ?? [])
}
