import { findGrowth } from '../../lib/analysis/findings/growth.js'
import { MemoryTally } from '../../lib/model/memory-tally.js'

const FRAMES = 120
const growthOf = (amountAt) =>
  findGrowth(
    Array.from({ length: FRAMES + 1 }, (_, index) => [index - 1, amountAt(index)]),
    [0, FRAMES - 1],
  )

test.each([
  ['in every frame', (frame) => frame, { amount: 120, rises: 120, frames: 120 }],
  ['at each action', (frame) => Math.floor(frame / 25), { amount: 4, rises: 4 }],
  [
    'when an action frees most of what it makes',
    (frame) => Math.floor(frame / 20) + (frame % 20 > 9 ? 10 : 0),
    { amount: 6 },
  ],
  ['after a large first step', (frame) => frame && 1000 + frame, { amount: 120 }],
  ['around a large step', (frame) => frame + (frame > 20 ? 1000 : 0), { amount: 119 }],
  ['by doubling', (frame) => 2 ** Math.floor(frame / 12), { amount: 1023 }],
])('it keeps growing %s', (_, amountAt, expected) => {
  expect(growthOf(amountAt)).toMatchObject(expected)
})

test.each([
  ['a cache that is full', (frame) => Math.min(frame, 110)],
  ['a cache that fills ever more slowly', (frame) => Math.round(64 * (1 - Math.exp(-frame / 64)))],
  ['a pool that goes up and down', (frame) => Math.abs((frame % 40) - 20)],
  ['garbage that is collected now and then', (frame) => frame % 70],
  ['a late burst of loading', (frame) => Math.max(frame - 100, 0)],
  ['three steps', (frame) => Math.floor(frame / 40)],
])('%s is no growth', (_, amountAt) => {
  expect(growthOf(amountAt)).toBeNull()
})

test('a long recording keeps a bounded number of steps, with both its ends', () => {
  const tally = new MemoryTally()
  tally.startRecording(0)
  for (let frame = 0; frame < 10_000; frame++) {
    tally.add(0, 1, 4)
    tally.afterFrame(frame + 1)
  }
  const { steps } = tally.read()
  expect(steps.length).toBeLessThanOrEqual(2000)
  expect([steps[0].bytes, steps.at(-1).amounts]).toEqual([0, { 0: [10_000, 40_000] }])
})
