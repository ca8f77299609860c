import { DRAWS } from '../../lib/model/counters.js'
import { Spans } from '../../lib/model/spans.js'
import { changesIn, faultsOf, lossesSince } from '../../lib/node/compare/flaws.js'

/** Of 30 frames, the last 20 are measured. `hasHero(frame)` says whether that is drawn beside the sky. */
function contextsOf(hasHero) {
  const spans = new Spans(100)
  const add = (name, ms, size, draws) => {
    const row = spans.length++
    spans.name[row] = name
    spans.size[row] = size
    spans.gpuEndNs[row] = ms * 1e6
    spans.counts.column(DRAWS)[row] = draws
  }
  const roots = Array.from({ length: 30 }, (_, number) => {
    const names = hasHero(number) ? ['sky', 'hero'] : ['sky']
    add('frame', names.length, names.length + 1, 0)
    for (const name of names) add(name, 1, 1, 1)
    return { kind: 'frame', number }
  })
  return [{ recording: { spans, roots }, turns: [[10, 30]] }]
}

test.each([
  [[], 'came before the turns', (frame) => frame > 4],
  [['grew'], 'came during them', (frame) => frame > 15],
  [['changed'], 'went during them', (frame) => frame < 15],
])('the flaws are %j if something %s', (kinds, _, hasHero) => {
  expect(changesIn('head', contextsOf(hasHero)).map(({ kind }) => kind)).toEqual(kinds)
})

test('what made the comparison begin again must still be there', () => {
  const loadOf = (hasHero) => ({ base: contextsOf(() => true), head: contextsOf(hasHero) })
  const grown = loadOf((frame) => frame > 15)
  expect(
    lossesSince(
      grown,
      loadOf(() => true),
    ),
  ).toEqual([])
  expect(
    lossesSince(
      grown,
      loadOf(() => false),
    ),
  ).toEqual([{ kind: 'changed', side: 'head', what: 'its draws went from 2 to 1' }])
})

test.each([
  [['a-1.png'], ['a-2.png'], [], ['base', 'head']],
  [['a.png'], [], [], ['base']],
  [['a.png'], ['a.png', 'b.glb'], ['head'], ['base']],
])('with %j missing in the base and %j in the head, %j is a flaw', (base, head, flawed, warned) => {
  const { flaws, shared } = faultsOf('missing files', { base, head })
  expect([flaws, shared].map((list) => list.map(({ side }) => side))).toEqual([flawed, warned])
})
