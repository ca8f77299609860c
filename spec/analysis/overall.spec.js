import { overall } from '../../lib/analysis/diff/overall.js'

const row = (name, verdict, baseMs, headMs) => ({
  path: ['frame', ...name.split('>')],
  context: null,
  verdict,
  baseMs,
  headMs,
  changeMs: headMs - baseMs,
})
const WALL = row('canvas>Wall', 'slower', 1, 1.5)
const CLOUDS = row('sky>Clouds', 'removed', 10, null)

test.each([
  ['a large one that was removed', [CLOUDS], 'faster', 'faster'],
  ['a small one that was removed', [row('sky>Clouds', 'removed', 4, null)], 'faster', 'slower'],
  ['one that was only renamed', [CLOUDS, row('sky>Mist', 'added', null, 10)], 'faster', 'slower'],
  ['a faster one', [row('sky>Clouds', 'faster', 10, 1)], 'faster', 'slower'],
  ['one that was removed for no gain', [CLOUDS], 'same', 'slower'],
])('a slower scope beside %s', (_, others, totalVerdict, verdict) => {
  const total = { ...row('', totalVerdict, 20, totalVerdict === 'faster' ? 11 : 20), shared: null }
  expect(overall([total], [...others, WALL], { threshold: 0.1, floorMs: 0.1 })).toBe(verdict)
})
