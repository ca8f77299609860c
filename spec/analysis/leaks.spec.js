// What a leak is called and how large it is, when one line also makes things that don't leak.
import { leakFindings } from '../../lib/analysis/findings/leaks.js'

const [KB, MB] = [2 ** 10, 2 ** 20]
const every = (step, from = 0, to = 120) =>
  Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => from + index * step)

/** Each of `made` is a name, a frame and bytes, which are negative for one that is freed. */
function leaksOf(made, kind = 'texture') {
  const histories = new Map()
  for (const [name, frame, bytes] of made.toSorted((a, b) => a[1] - b[1])) {
    const history = histories.get(name) ?? [[-1, 0, 0]]
    const [lastFrame, count, total] = history.at(-1)
    if (lastFrame === frame) history.pop()
    histories.set(name, [...history, [frame, count + Math.sign(bytes), total + bytes]])
  }
  const groups = [...histories].map(([name, history]) => ({ kind, name, history, stack: [] }))
  return leakFindings({ groups, frames: [0, 119] }, { engines: [] }).map(({ subject, bytes }) => [
    subject,
    bytes,
  ])
}
const labels = (nameOf = () => 'label') => every(5).map((frame) => [nameOf(frame), frame, 16 * KB])
const LEAKED = 24 * 16 * KB

test.each([
  ['one large texture', [['atlas', 42, 16 * MB]]],
  ['one of the same size', [['icon', 42, 16 * KB]]],
  ['one of the same name', [['label', 42, 16 * MB]]],
  ['a level that loads', every(2, 41, 60).map((frame) => [`wall ${frame}`, frame, 4 * MB])],
  [
    'one that is freed again',
    [
      ['atlas', 12, 16 * MB],
      ['atlas', 102, -16 * MB],
    ],
  ],
])('a leak keeps its name and size beside %s', (_, others) => {
  expect(leaksOf([...labels(), ...others])).toEqual([['label', LEAKED]])
})

test('so does one that has another name each time', () => {
  const atlas = ['atlas', 40, 16 * MB]
  expect(leaksOf([...labels((frame) => `label ${frame}`), atlas])).toEqual([['label 0', LEAKED]])
})

test('sizes that got no group of their own are one leak with those that did', () => {
  const nameOf = (frame) => (frame < 80 ? `${frame}×1 RGBA8` : 'RGBA8, other sizes')
  expect(leaksOf(labels(nameOf))).toEqual([['RGBA8, other sizes', LEAKED]])
})

test('large things that keep coming are part of the leak', () => {
  const models = every(30, 2).map((frame) => [`model ${frame}`, frame, 4 * MB])
  expect(leaksOf([...labels((frame) => `label ${frame}`), ...models])).toEqual([
    ['model 2', LEAKED + 16 * MB],
  ])
})

test("a mesh's buffers leak as one, without the terrain's", () => {
  const made = [...labels(() => 'position'), ...labels(() => 'uv'), ['terrain', 42, 16 * MB]]
  expect(leaksOf(made, 'buffer')).toEqual([['position', 2 * LEAKED]])
})

test('a cache that is full, and a large texture after it, are no leak', () => {
  const cache = every(1, 0, 20).map((frame) => ['tile', frame, 16 * KB])
  expect(leaksOf([...cache, ['atlas', 100, 16 * MB]])).toEqual([])
})
