import { overall } from '../../lib/analysis/diff/overall.js'

const row = (name, verdict, baseMs, headMs) => ({
  path: ['frame', ...name.split('>')],
  context: null,
  verdict,
  baseMs,
  headMs,
  changeMs: headMs - baseMs,
})
const WALL = row('canvas>Wall', 'slower', 1, 2)

test.each([
  ['a removed sibling', row('canvas>Clouds', 'removed', 10, null), 'faster', 'faster'],
  ['a sibling that was smaller', row('canvas>Clouds', 'removed', 0.5, null), 'faster', 'slower'],
  ['one removed from another pass', row('bloom>Blur', 'removed', 10, null), 'faster', 'slower'],
  ['a faster sibling', row('canvas>Clouds', 'faster', 10, 1), 'faster', 'slower'],
  ['a removed sibling, and no gain', row('canvas>Clouds', 'removed', 10, null), 'same', 'slower'],
])('a slower scope beside %s', (_, other, totalVerdict, verdict) => {
  const total = { ...row('', totalVerdict, 20, totalVerdict === 'faster' ? 11 : 20), shared: null }
  expect(overall([total], [other, WALL], { threshold: 0.1, floorMs: 0.1 })).toBe(verdict)
})
