import { useLibraryRows } from '../support/library-rows.js'

const record = useLibraryRows()
const options = { frames: 3, warmup: 2 }

test.each([
  ['entity', 'translucent (OIT) > Smog'],
  ['primitive', 'scene > Primitive (tide)'],
  ['stage', 'post-processing > PostProcessStage (tide)'],
])('a dear %s comes first', async (dear, row) => {
  const { engine, top } = await record(`cesium?dear=${dear}`, options)
  expect(engine).toBe('CesiumJS')
  expect(top).toBe(row)
})

test('every part of a scene is called what it is', async () => {
  const { rows } = await record('cesium?dear=none&sky', options)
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
