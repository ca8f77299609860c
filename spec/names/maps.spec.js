import { madeTexts } from '../support/libraries.js'
import { useLibraryRows } from '../support/library-rows.js'

const record = useLibraryRows()

test.each([
  ['mapbox-1', 'Mapbox GL'],
  ['maplibre', 'MapLibre GL'],
])('%s: the expensive layer comes first, and what is no layer is named too', async (page, name) => {
  const { engine, top, made, rows, scopeOf } = await record(page)
  // The style has this layer's id only in a variable, and that one's as a text.
  expect(made).toMatch(/new .*Map\(/)
  expect(madeTexts(scopeOf('heatmap density > crowds'))).toContain("id: 'crowds'")
  expect(engine).toBe(name)
  expect(top).toBe('canvas > floods')
  expect(rows).toEqual(
    expect.arrayContaining([
      'canvas > parks',
      'canvas > clipping mask',
      'heatmap density > crowds',
    ]),
  )
})

test('terrain is drawn to the canvas, and the layers on it in a pass of their own', async () => {
  const { rows } = await record('maplibre?terrain', { frames: 3 })
  expect(rows).toEqual(expect.arrayContaining(['canvas > terrain', 'terrain drape > parks']))
})

test("deck.gl: a sublayer goes under the user's layer", async () => {
  const { engine, top, made, rows } = await record('deck?animate')
  expect(made).toMatch(/new GeoJsonLayer.*\n.*'storms'/)
  expect(engine).toBe('deck.gl')
  expect(top).toBe('canvas > storms (polygons-fill)')
  expect(rows).toEqual(
    expect.arrayContaining([
      'canvas > districts (polygons-fill)',
      'canvas > districts (polygons-stroke)',
      'canvas > routes',
      'canvas > ScatterplotLayer',
    ]),
  )
})

test.each([
  ['pick', ['picking > storms (polygons-fill)', 'canvas > routes']],
  ['effects', ['shadow map > routes', 'effect input > routes', 'sepia-pass > sepia']],
])('deck.gl: passes are named for their job (%s)', async (query, expected) => {
  const { rows } = await record(`deck?animate&${query}`, { frames: 3 })
  expect(rows).toEqual(expect.arrayContaining(expected))
})

test("deck.gl between a map's layers: both give their names", async () => {
  const { top, made, rows } = await record('deck-on-maplibre')
  expect(made).toContain("'storms'")
  expect(top).toBe('canvas > storms (polygons-fill)')
  expect(rows).toEqual(expect.arrayContaining(['canvas > parks', 'canvas > shops']))
})
