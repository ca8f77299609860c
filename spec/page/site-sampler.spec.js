// Which place a resource is put down to, on a page that makes too many for a stack each.
import { SiteSampler } from '../../lib/page/memory/site-sampler.js'

/** `make(line, shape)` returns the line that the resource is put down to, if any. */
function createSampler() {
  const page = { stacks: 0, line: 0 }
  const sampler = new SiteSampler({
    nowhere: { callers: [] },
    siteHere: () => (
      page.stacks++,
      { callers: [{ script: { url: 'app.js' }, line: page.line, column: 1 }] }
    ),
  })
  function make(line, shape) {
    page.line = line
    return sampler.settle(sampler.take('buffer'), 'buffer', [shape, 'other sizes']).callers[0]?.line
  }
  /** Gives the different lines. */
  const makeMany = (count, line, shapeOf) => [
    ...new Set(Array.from({ length: count }, (_, index) => make(line, shapeOf(index)))),
  ]
  const free = (count) => Array.from({ length: count }, () => sampler.free('buffer'))
  return { page, make, makeMany, free, endFrame: () => sampler.afterFrame() }
}

test('while a page loads, and if it then makes a few in each frame, each has its own stack', () => {
  const { page, make, endFrame } = createSampler()
  const lines = Array.from({ length: 900 }, (_, line) => make(line, '1 KB'))
  for (let frame = 0; frame < 500; frame++) {
    for (let count = 0; count < 4; count++) lines.push(make(lines.length, '1 KB'))
    endFrame()
  }
  expect([page.stacks, lines]).toEqual([2900, [...lines.keys()]])
})

test.each([
  ['one size', () => '1 KB'],
  ['ever other sizes', () => `${Math.random()} KB`],
])('1,000 of %s in each frame take few stacks, and keep their line', (_, shapeOf) => {
  const { page, makeMany, free, endFrame } = createSampler()
  makeMany(1000, 7, shapeOf)
  endFrame()
  page.stacks = 0
  for (let frame = 0; frame < 10; frame++) {
    expect(makeMany(1000, 7, shapeOf)).toEqual([7])
    free(1000)

    endFrame()
  }
  expect(page.stacks / 10).toBeLessThan(55)
})

test('a leak of another size among them gets its own line', () => {
  const { make, makeMany, endFrame } = createSampler()
  for (let frame = 0; frame < 100; frame++) {
    expect(makeMany(1000, 7, () => '1 KB')).toEqual([7])
    expect(make(20, '4 MB')).toBe(20)
    endFrame()
  }
})

test('a size that two places make is put down to neither', () => {
  const { makeMany, endFrame } = createSampler()
  const frame = () => [7, 20].map((line) => makeMany(600, line, () => '1 KB'))
  frame()
  endFrame()
  frame()
  endFrame()
  expect(frame().map((lines) => lines.sort())).toEqual([
    [7, undefined],
    [20, undefined],
  ])
})

test.each([
  [20, 1],
  [100, 10],
  [300, 5],
  [1000, 50],
])(
  'among %d that come and go, one of their size that stays every %d frames gets its own line',
  (count, period) => {
    const { make, makeMany, free, endFrame } = createSampler()
    const lines = []
    for (let frame = 1; frame <= 500; frame++) {
      makeMany(count, 7, () => '1 KB')
      free(count)
      if (frame % period === 0) lines.push(make(20, '1 KB'))
      endFrame()
    }
    expect(lines.filter((line) => line !== 20).length).toBeLessThanOrEqual(2)
  },
)
