// Lines that depend on how a page loads or is built.
import { lineOf, madeTexts, useLibraryPages } from '../support/libraries.js'

const record = useLibraryPages()

test('a pass that was under way as the engine was found still gets its line', async () => {
  const { report } = await record('three-targets', { frames: 2, sampling: false })
  const shadows = report.scopes.find(({ path }) => path[1] === 'sun.shadowMap')
  expect(madeTexts(shadows)).toContain('Light')
})

test("react-three-fiber: a row has its element's line, and a leak the line that makes it", async () => {
  const { report } = await record('react-dev', { frames: 60, sampling: false })
  const at = (text) => ({ line: lineOf('react-dev.jsx', text) })
  const bar = report.scopes.find(({ path }) => /MeshNormalMaterial/.test(path[2]))
  expect(bar.madeAt.slice(0, 2)).toMatchObject([
    { ...at('<meshNormalMaterial'), function: 'Bar' },
    at('<Bar'),
  ])
  const leaks = report.findings.filter(({ kind }) => kind === 'leak')
  expect(leaks.map(({ stack }) => stack[0])).toMatchObject([at('new BoxGeometry')])
})

test.each([
  ['pixi-7', 'scenes/pixi.js', 'Assets.load'],
  ['pixi-8', 'scenes/pixi.js', 'Assets.load'],
  ['phaser-3', 'scenes/phaser.js', 'load.image'],
  ['phaser-4', 'scenes/phaser.js', 'load.image'],
  ['playcanvas?loaded', 'common/playcanvas-scene.js', 'loadFromUrl(coinUrl'],
])('%s: a loaded texture has the line that asked for it', async (page, file, call) => {
  const { report } = await record(page, { frames: 4, sampling: false })
  expect(report.memory.resources.map(({ stack }) => stack[0])).toContainEqual(
    expect.objectContaining({ file: `spec/libraries/${file}`, line: lineOf(file, call) }),
  )
})

test.each(['playcanvas', 'playcanvas-1'])('%s: a model has its file and its node', async (page) => {
  const { report } = await record(`${page}?loaded`, { frames: 4, sampling: false })
  const kite = report.scopes.find(({ loadedFrom }) => loadedFrom)
  expect(kite.loadedFrom).toBe('kite.gltf > node_0')
  expect(madeTexts(kite)).toContain('loadFromUrl(kiteUrl')
})
