// Advice must be of use with the page's own engine.
import { toFinding } from '../../lib/analysis/findings/wording.js'
import { lowerRatioAdvice } from '../../lib/analysis/fixes/advice.js'

function findingFor(engines, cause, { when = 'slow frames', asideNs = 0, scene } = {}) {
  const named = { subject: 'thing', stack: [], ...cause }
  const charge = { ...named, key: '', causes: [named], ns: 100e6, asideNs, bytes: 0, calls: 1 }
  return toFinding(charge, { when, words: '' }, { engines, isWebGPU: false, scene, gpuMs: null })
}
const adviceFor = (...args) => findingFor(...args).advice

test('compiling ahead is not enough where the first draw is the expensive part', () => {
  const inDraw = (asideNs) => adviceFor(['three.js'], { kind: 'compile' }, { asideNs })
  expect(inDraw(10e6)).toBe(
    'Compile it while loading: renderer.compileAsync(scene, camera). Its mesh must be in the scene by then, and may be hidden.',
  )
  expect(inDraw(90e6)).toMatch(/compileAsync.*draw it once/)
})

test.each([
  [
    ['three.js'],
    'main scene',
    /setRenderTarget\(composer.readBuffer\), then renderer.compileAsync/,
  ],
  [['three.js', 'postprocessing'], 'main scene', /setRenderTarget\(composer.inputBuffer\)/],
  [['three.js'], 'shadow map (sun)', /^Draw with it once/],
  [['three.js'], 'canvas', /^Draw with it once/],
])(
  'under a composer of %j, a program of "%s" is compiled as it is drawn',
  (engines, pass, expected) => {
    const scene = { places: [{ path: ['frame', 'main scene'] }] }
    const cause = { kind: 'compile', path: ['frame', pass, 'thing'] }
    expect(adviceFor(engines, cause, { scene })).toMatch(expected)
  },
)

test.each([
  ['three.js', 'compileAsync', { kind: 'compile' }, /renderer.compile\(/],
  ['three.js', 'addUpdateRange', { kind: 'upload', resource: 'buffer' }, /attribute.updateRange/],
  [
    'three.js',
    'readRenderTargetPixelsAsync',
    { kind: 'blocking-call', call: 'readPixels' },
    /^Read fewer/,
  ],
  ['PlayCanvas', 'texture.read', { kind: 'blocking-call', call: 'readPixels' }, /^Read fewer/],
])('a version of %s without %s is not told to call it', (engine, call, cause, expected) => {
  const adviceWithout = (...missingCalls) =>
    adviceFor([engine], cause, { when: 'every frame', scene: { places: [], missingCalls } })
  expect(adviceWithout()).toContain(call)
  expect(adviceWithout(call)).toMatch(expected)
})

test('a three.js from before setPixelRatio is given the option that it has', () => {
  const adviceWithout = (...missingCalls) =>
    lowerRatioAdvice(1, { engines: ['three.js'], scene: { missingCalls } })
  expect(adviceWithout()).toContain('renderer.setPixelRatio(1)')
  expect(adviceWithout('setPixelRatio')).toBe('Make the renderer with devicePixelRatio: 1.')
})

test.each(['readPixels', 'getBufferSubData'])('deck.gl has no way around %s', (call) => {
  expect(adviceFor(['MapLibre GL', 'deck.gl'], { kind: 'blocking-call', call })).toMatch(/pickable/)
})

test.each([
  [[], /createImageBitmap/],
  [['three.js'], /ImageBitmapLoader.*imageOrientation: 'flipY', premultiplyAlpha: 'none'/],
  [['Phaser'], /^Upload it while loading/],
])('an image that is decoded in its upload, with %j', (engines, expected) => {
  expect(adviceFor(engines, { kind: 'upload', source: 'image' })).toMatch(expected)
})

test.each([
  [['postprocessing', 'three.js'], /instancing/],
  [['MapLibre GL'], /fewer objects or layers/],
])('script that renders, with %j', (engines, expected) => {
  const cause = { kind: 'script', job: 'setting up draws', subject: 'setting up draws' }
  expect(adviceFor(engines, cause, { when: 'every frame' })).toMatch(expected)
})

test.each([
  ['A', 'A was defined'],
  ['AB', 'A was defined and B was defined'],
  ['ABCDE', 'A was defined, B was defined, C was defined and 2 more changed'],
])('a variant that defines %s', (names, words) => {
  const differences = [...names].map((name) => ({ name, from: null, to: '' }))
  expect(findingFor([], { kind: 'compile', differences }).message).toBe(
    `compiling "thing", again because ${words}`,
  )
})
