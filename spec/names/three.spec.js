import { lineOf, madeTexts, useLibraryCaptures } from '../support/libraries.js'
import { rowsUnder } from '../support/rows.js'

const recordLibrary = useLibraryCaptures()
const SHADOWS = ['shadow map (DirectionalLight)', 'shadow map (DirectionalLight) #2']
const CONES = 'MeshStandardMaterial (ConeGeometry)'
const MISSING_CALLS = {
  'three-r128': [
    'compileAsync',
    'readRenderTargetPixelsAsync',
    'addUpdateRange',
    'BatchedMesh',
    'transmissionResolutionScale',
  ],
  'three-webgpu?webgl': ['EffectComposer'],
}

test.each([
  ['three', 'canvas', ['transmission']],
  ['three-r128', 'canvas', []],
  ['three-webgpu?webgl', 'main scene', ['canvas']],
])('%s: unnamed things say what they are, and lights have a row each', async (page, main, more) => {
  const { report, top, scene, engines } = await recordLibrary(page)
  expect(engines).toEqual(['three.js'])
  expect(top.path).toEqual(['frame', main, CONES])
  expect(madeTexts(top)).toMatch(/^ +const haze/)
  const shadows = report.scopes.find(({ path }) => path[1] === SHADOWS[0])
  expect(madeTexts(shadows)).toMatch(/^.*new THREE.DirectionalLight/)
  expect(scene.missingCalls).toEqual(MISSING_CALLS[page])
  expect(top.stack[0].line).toBe(lineOf(`${page.split('?')[0]}.js`, 'renderer.render('))
  expect(rowsUnder(report).sort()).toEqual([...SHADOWS, main, ...more].sort())
  expect(rowsUnder(report).filter((name) => SHADOWS.includes(name))).toEqual(SHADOWS)
  expect(rowsUnder(report, main)).toEqual(
    expect.arrayContaining([
      'MeshStandardMaterial (BoxGeometry)',
      'MeshLambertMaterial (InstancedMesh of BoxGeometry)',
      'PointsMaterial (Points)',
      'LineBasicMaterial (Line)',
      'SpriteMaterial (Sprite)',
    ]),
  )
})

test("the user's names are kept or borrowed, and other targets go by their jobs", async () => {
  const { report } = await recordLibrary('three-targets')
  expect(rowsUnder(report)).toEqual([
    'sun.shadowMap',
    'shadow map (Lamp)',
    'shadow map (PointLight)',
    'canvas',
    'reflection',
    'cube camera',
    'minimap',
  ])
  expect(rowsUnder(report, 'reflection').sort()).toEqual([
    'Car',
    // The other scene's box has no shadows, and so another shader.
    expect.stringMatching(/^MeshLambertMaterial \(BoxGeometry, USE_SHADOWMAP/),
    'Paint',
    'Wheel',
  ])
  expect(rowsUnder(report, 'shadow map (Lamp)')).toContain('Car')
  expect(rowsUnder(report, 'canvas')).toContain('Paint')
})

test('react-three-fiber: six unnamed shaders have six rows', async () => {
  const { report, top } = await recordLibrary('react-three-fiber')
  expect(top.path).toEqual(['frame', 'canvas', 'ShaderMaterial (uDensity, PlaneGeometry)'])
  expect(rowsUnder(report, 'canvas')).toHaveLength(6)
  // A production build knows the component, and not the element.
  expect(top.madeAt[0]).toMatchObject({ function: 'Tile' })
})

test.each(['', '?own'])("three.js's composer%s: swapping buffers makes no rows", async (query) => {
  const { report, top } = await recordLibrary(`three-composer${query}`, { frames: 4 })
  expect(top.path).toEqual(['frame', 'ShaderPass', 'ShaderMaterial (tDiffuse, uSmear)'])
  expect(madeTexts(top)).toContain('new ShaderPass(smear)')
  expect(rowsUnder(report)).toEqual([
    'main scene',
    'ShaderPass',
    'post-processing (VignetteShader)',
    'canvas',
  ])
})

describe('pmndrs postprocessing', () => {
  const SMEAR = 'EffectPass (SmearEffect)'
  const PASSES = [
    'RenderPass',
    'shadow map (DirectionalLight)',
    'BloomEffect',
    'EffectPass (BloomEffect, SepiaEffect)',
    SMEAR,
    'canvas',
  ]

  test('passes and effects have their names, though minified', async () => {
    const { report, top, engines } = await recordLibrary('postprocessing')
    expect(engines).toEqual(['three.js', 'postprocessing'])
    expect(top.path).toEqual(['frame', SMEAR, SMEAR])
    expect(madeTexts(top)).toContain('new EffectPass')
    expect(rowsUnder(report)).toEqual(PASSES)
    expect(rowsUnder(report, 'canvas')).toEqual(['EffectPass (VignetteEffect, NoiseEffect)'])
  })
})

test('a loaded mesh has its file, and the steps of a pass go by its class', async () => {
  const { report } = await recordLibrary('three-loaded', { frames: 3 })
  const lineWith = (text) => lineOf('three-loaded.js', text)
  const kite = report.scopes.find(({ loadedFrom }) => loadedFrom)
  expect(kite.loadedFrom).toBe('kite.gltf > mesh_0')
  expect(kite.madeAt[0]).toMatchObject({ line: lineWith('loadAsync'), function: 'addKite' })
  const passes = report.scopes.filter(({ path }) => path.length === 2 && /Pixel/.test(path[1]))
  expect(passes.map(({ path, madeAt }) => [path[1], madeAt[0].line])).toEqual(
    ['beauty', 'normal', 'pixelated'].map((step) => [
      `RenderPixelatedPass, ${step}`,
      lineWith('new RenderPixelatedPass'),
    ]),
  )
  expect(rowsUnder(report, 'RenderPixelatedPass, normal')).toEqual([
    'MeshNormalMaterial (override)',
  ])
})
