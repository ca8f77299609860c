import { useLibraryRows } from '../support/library-rows.js'

const record = useLibraryRows()
const options = { frames: 3, warmup: 2 }

test.each([
  ['entity', 'translucent (OIT) > Smog', "name: 'Smog'"],
  ['primitive', 'scene > Primitive (tide)', 'new Cesium.Primitive'],
  ['stage', 'post-processing > PostProcessStage (tide)', 'new Cesium.PostProcessStage'],
])('an expensive %s comes first', async (slow, row, line) => {
  const { engine, top, made } = await record(`cesium?slow=${slow}`, options)
  expect(engine).toBe('CesiumJS')
  expect([top, made]).toEqual([row, expect.stringContaining(line)])
})

test('every part of a scene is called what it is', async () => {
  const { rows } = await record('cesium?slow=none&sky', options)
  expect(rows).toEqual(
    expect.arrayContaining([
      'scene > atmosphere',
      'scene > globe',
      'scene > box entity',
      'scene > PointPrimitiveCollection (depot)',
      'scene > Model (kite.gltf)',
      'scene > Cesium3DTileset (town.tileset)',
      'shadow map > box entity',
      'translucent (OIT) > OIT composite',
      'depth copy > copy',
      'post-processing > black and white',
    ]),
  )
})
