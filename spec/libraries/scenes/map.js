// One map for Mapbox GL and MapLibre GL. Layers of one type share a program.
const square = (size) => ({
  type: 'Polygon',
  coordinates: [
    [
      [-size, -size],
      [size, -size],
      [size, size],
      [-size, size],
      [-size, -size],
    ],
  ],
})
const source = (geometry, count) => ({
  type: 'geojson',
  data: {
    type: 'FeatureCollection',
    features: Array.from({ length: count }, () => ({ type: 'Feature', properties: {}, geometry })),
  },
})
const fill = (id) => ({
  id,
  source: id,
  type: 'fill',
  paint: { 'fill-opacity': 0.1, 'fill-antialias': false },
})

export function mapOptions(floods = 100) {
  const container = document.body.appendChild(document.createElement('div'))
  container.style = 'width: 160px; height: 90px'
  const style = {
    version: 8,
    sources: {
      parks: source(square(0.5), 1),
      floods: source(square(60), floods),
      shops: source({ type: 'Point', coordinates: [1, 1] }, 1),
    },
    layers: [
      fill('parks'),
      fill('floods'),
      { id: 'crowds', source: 'shops', type: 'heatmap' },
      { id: 'shops', source: 'shops', type: 'circle' },
    ],
  }
  return { container, style, zoom: 2, attributionControl: false }
}

export async function keepDrawing(map) {
  await new Promise((resolve) => map.once('idle', resolve))
  map.repaint = true
  Object.assign(window, { engine: map, gl: map.painter.context.gl })
}
