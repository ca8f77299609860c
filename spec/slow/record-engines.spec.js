import { ROOT } from '../support/cli.js'
import { buildEnginePages, ENGINE_FOLDER } from '../support/engine-pages.mjs'
import { usePageRecorder } from '../support/page-recorder.js'
import { slowest } from '../support/record.js'
import { workRows } from '../support/rows.js'

const folder = usePageRecorder()
const scene = (name) => `${ROOT}/${ENGINE_FOLDER}/${name}`
beforeAll(() => buildEnginePages(ROOT, ['three-node', 'babylon', 'pixi', 'maplibre', 'playcanvas']))

// In each scene the costly "mist" shares its GL program with the cheap "glass".
test.each([
  ['three.js', `${ROOT}/examples/three/index.html`],
  ['three.js', scene('three-node.html')],
  ['Babylon.js', scene('babylon.html')],
  ['PixiJS', scene('pixi.html')],
  ['MapLibre GL', scene('maplibre.html')],
  ['PlayCanvas', scene('playcanvas.html')],
])('the expensive thing in a %s scene comes first, by name (%#)', async (engine, page) => {
  const { report } = await folder.record(page, { warmup: 2, sampling: false })
  expect(folder.read('out.json')).toContain(`Names come from ${engine}.`)
  expect(report.frames).toBe(5)
  expect(slowest(report).at(-1)).toBe('mist')
  expect(report.scopes.map(({ path }) => path.at(-1))).toContain('glass')
})

test('the three.js example has lines of its source, through its map', async () => {
  const { report } = await folder.record(`${ROOT}/examples/three/index.html`, {
    warmup: 2,
    sampling: false,
  })
  const { madeAt } = report.scopes.find(({ path }) => path.at(-1) === 'mist')
  expect(madeAt[0].file).toMatch(/scene\.js$/)
})

test('the expensive pass of a three.js scene on WebGPU comes first', async () => {
  const { report } = await folder.record(scene('three-node.html?webgpu'), {
    warmup: 2,
    sampling: false,
  })
  expect(report).toMatchObject({ timer: 'timestamp', frames: 5 })
  expect(report.resolutionMs).toBeLessThan(0.01)
  // three.js begins the scene's pass before the shadows', and submits it after.
  expect(workRows(report).map(({ path }) => path.at(-1))).toEqual([
    'frame',
    'shadow map (sun)',
    'scene',
    'final copy',
    'outputColorTransform',
  ])
  expect(report.tracks).toBe('both')
  expect(report.scopes[2].lengthMs.median).toBeGreaterThanOrEqual(report.scopes[2].gpuMs.median)
  expect(slowest(report)).toEqual(['frame', 'scene'])
})

test('a map that draws only when moved is recorded through --script', async () => {
  const { report } = await folder.record(scene('maplibre.html?still'), {
    frames: null,
    setup: (page) => page.waitForFunction('window.engine'),
    script: (page) =>
      page.evaluate("engine.panBy([30, 0], { duration: 1500 }).once('moveend').then(() => {})"),
  })
  expect(slowest(report).at(-1)).toBe('mist')
})
