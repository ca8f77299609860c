import { withoutResolves } from '../../lib/page/replay/webgl/retarget.js'

const targetOf = (object) => ({ colours: [{ object }] })
const [SAMPLES, TEXTURE, OTHER] = ['samples', 'texture', 'other'].map(targetOf)
const draw = (...sampled) => ({
  work: { target: SAMPLES, state: { textures: sampled.map((texture) => ({ texture })) } },
})
const resolve = (target) => ({ work: { target }, effect: { source: SAMPLES } })

test.each([
  ['goes with the samples', [draw('sky'), resolve(TEXTURE), draw(), resolve(TEXTURE)], 2],
  ['stays if a draw samples its result', [draw(), resolve(TEXTURE), draw('texture')], 3],
  ['stays if there is one to another texture', [draw(), resolve(TEXTURE), resolve(OTHER)], 3],
])('a resolve %s', (_, calls, left) => {
  expect(withoutResolves(calls, { drawsStraight: () => true })).toHaveLength(left)
})
