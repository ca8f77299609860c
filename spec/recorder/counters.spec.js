import { DRAWS, UNKNOWN_COUNT } from '../../lib/model/counters.js'
import { MarkKind, Marks } from '../../lib/model/marks.js'
import { Spans } from '../../lib/model/spans.js'

const countOf = (marks, mark) => marks.counts.columns[DRAWS][mark & marks.mask]

test('marks allocate no column until something is counted', () => {
  const marks = new Marks()
  for (let mark = 0; mark < 3000; mark++) marks.push(MarkKind.Open, 'a')
  expect(marks.counts.columns[DRAWS]).toBeNull()
  marks.count(DRAWS, 2 ** 32)
  marks.count(DRAWS, 5)
  marks.push(MarkKind.Close, '')
  expect(countOf(marks, 2999)).toBe(2 ** 32 + 5)
})

test('counts keep their marks as the ring wraps and grows, and a reused slot starts at 0', () => {
  const marks = new Marks()
  for (let mark = 0; mark < 4000; mark++) {
    if (mark === 1000) marks.first = 900
    marks.push(MarkKind.Open, 'a')
    marks.count(DRAWS, mark)
  }
  marks.push(MarkKind.Close, '')
  for (let mark = 900; mark < 4000; mark++) expect(countOf(marks, mark)).toBe(mark)
})

test('an unknown count stays unknown when it is added to and copied', () => {
  const [source, copy] = [new Spans(2), new Spans(2)]
  source.size.set([2, 1])
  source.counts.column(DRAWS).set([3, UNKNOWN_COUNT])
  copy.appendTree(source, 0, 0, 0)
  copy.counts.addRow(1, source.counts, 0)
  expect([...copy.counts.columns[DRAWS]]).toEqual([3, NaN])
})
