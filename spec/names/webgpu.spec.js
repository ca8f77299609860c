import { lineOf, useLibraryCaptures } from '../support/libraries.js'
import { placeOf, rowsUnder } from '../support/rows.js'

const recordLibrary = useLibraryCaptures()
const SHADOWS = ['shadow map (DirectionalLight)', 'shadow map (DirectionalLight) #2']

test('unlabelled passes have a row for each shader and target, and one for a ping-pong', async () => {
  const { report, top, scene } = await recordLibrary('webgpu-unlabelled')
  expect(rowsUnder(report)).toEqual([
    'spawn',
    'age',
    'sky',
    'sky (target 2)',
    'relax',
    'drawWater (heights)',
    'ground',
    'render pass (picture, to canvas)',
  ])
  expect(report.scopes.map(({ presence }) => presence)).toEqual(report.scopes.map(() => 1))
  expect(top.path).toEqual(['frame', 'drawWater (heights)'])
  expect(top.shaderAt.file).toBe('spec/libraries/webgpu-unlabelled.js')
  expect(top.stack[0]).toMatchObject({
    function: 'drawWater',
    line: lineOf('webgpu-unlabelled.js', 'setPipeline(water)'),
  })
  const { target, shaders } = placeOf(scene, 'drawWater (heights)')
  expect(target).toEqual({ width: 64, height: 32, formats: ['rgba8unorm'], samples: 1 })
  expect(shaders.map((index) => scene.shaders[index].stages)).toMatchObject([
    [{ stage: 'vertex + fragment', source: expect.stringContaining('wave < 4000') }],
  ])
  expect(placeOf(scene, 'ground').shaders).toHaveLength(2)
  expect(scene.canvas).toEqual({ width: 480, height: 270, pixelRatio: 1 })
})

test('three.js: a pass lists its materials, with those that share a pipeline in a bundle', async () => {
  const { report, top, scene } = await recordLibrary('three-webgpu')
  expect(rowsUnder(report)).toEqual(['compute', ...SHADOWS, 'main scene', 'outputColorTransform'])
  expect(top.path).toEqual(['frame', 'main scene'])
  const { materials } = placeOf(scene, 'main scene')
  expect(materials[0]).toBe('MeshStandardMaterial (ConeGeometry)')
  expect(top.materialsAt[0].line).toBe(lineOf('common/three-scene.js', 'const haze'))
  expect(materials).toHaveLength(8)
  expect(materials).toEqual(expect.arrayContaining(['slate', 'marble', 'PointsMaterial (Points)']))
})

test.each(['', '?bundles'])('Babylon.js%s: a pass lists its materials', async (query) => {
  const { report, top, scene } = await recordLibrary(`babylon-webgpu${query}`, { frames: 4 })
  expect(rowsUnder(report).sort()).toEqual(
    ['MainRenderPass', ...SHADOWS, 'GlowLayer', 'main scene', 'post-processing (bloom)'].sort(),
  )
  expect(top.path).toEqual(['frame', 'main scene'])
  const { materials } = placeOf(scene, 'main scene')
  expect(materials[0]).toBe('curtain (StandardMaterial)')
  expect(materials).toEqual(expect.arrayContaining(['box (StandardMaterial)', 'ParticleSystem']))
  expect(placeOf(scene, 'MainRenderPass').materials).toEqual(['fxaa'])
})

test("PixiJS: a filter's passes go by the filter, and lead to its line", async () => {
  const { report, top, scene } = await recordLibrary('pixi-webgpu', { frames: 3 })
  const blur = 'blur filter on Sprite (smoke.png)'
  expect(rowsUnder(report).sort()).toEqual([blur, 'canvas', 'filter input'])
  // A filter's last step is in the pass of what it draws to.
  expect(placeOf(scene, 'canvas').materials).toContain('color matrix filter on Sprite (smoke.png)')
  expect(top.path).toEqual(['frame', blur])
  expect(top.madeAt[0].line).toBe(lineOf('pixi-webgpu.js', 'new BlurFilter'))
})

test('PlayCanvas: passes go by their jobs, and list their entities', async () => {
  const { report, scene } = await recordLibrary('playcanvas-webgpu', { frames: 3 })
  expect(rowsUnder(report)).toEqual(['shadow map (sun)', 'canvas'])
  expect(placeOf(scene, 'canvas').materials).toEqual(['floor (StandardMaterial)'])
  expect(placeOf(scene, 'shadow map (sun)').madeAt[1].line).toBe(
    lineOf('playcanvas-webgpu.js', "add('sun'"),
  )
})
