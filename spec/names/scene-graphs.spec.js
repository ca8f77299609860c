import { madeTexts, useLibraryCaptures } from '../support/libraries.js'
import { rowsUnder } from '../support/rows.js'

const recordLibrary = useLibraryCaptures()

test('Babylon.js: passes go by their jobs, and what draws without a mesh says what it is', async () => {
  const { report, top } = await recordLibrary('babylon')
  expect(top.path).toEqual(['frame', 'main scene', 'curtain'])
  expect(madeTexts(top)).toContain('const cloth')
  const shadows = report.scopes.find(({ path }) => path[1]?.startsWith('shadow map'))
  expect(madeTexts(shadows)).toContain('new BABYLON.ShadowGenerator')
  expect(rowsUnder(report)).toEqual([
    'canvas',
    'shadow map (DirectionalLight)',
    'shadow map (DirectionalLight) #2',
    'GlowLayer',
    'main scene',
    'post-processing (bloom)',
  ])
  expect(rowsUnder(report, 'main scene')).toEqual([
    'background Layer',
    'box',
    'ShaderMaterial (LinesMesh)',
    'SpriteManager',
    'ParticleSystem',
    'curtain',
    'GlowLayer',
  ])
  expect(rowsUnder(report, 'canvas')).toContain('fxaa')
})

test.each(['playcanvas', 'playcanvas-1'])(
  '%s: entities go by their shapes or ancestors, and passes by their jobs',
  async (page) => {
    const { report, top, scene, engines } = await recordLibrary(page, { frames: 4 })
    expect(engines).toEqual(['PlayCanvas'])
    expect(scene.missingCalls).toEqual(page === 'playcanvas-1' ? ['texture.read'] : undefined)
    expect(top.path).toEqual(['frame', 'main scene', 'StandardMaterial (plane)'])
    expect(madeTexts(top)).toMatch(/addComponent.*\n.*type: 'plane'/)
    expect(rowsUnder(report).filter((name) => name !== 'ParticleSystemTexture')).toEqual([
      'shadow map (directional light)',
      'shadow map (directional light) #2',
      'main scene',
      'post-processing 1',
      'canvas',
    ])
    expect(rowsUnder(report, 'main scene').sort()).toEqual([
      'StandardMaterial (box)',
      'StandardMaterial (plane)',
      'cart',
      'particles',
    ])
  },
)
