import { Map, setWorkerUrl } from 'maplibre-gl'

setWorkerUrl(new URL('maplibre-worker.js', location.href).href)
const squares = (size, count) => ({
  type: 'geojson',
  data: {
    type: 'FeatureCollection',
    features: Array.from({ length: count }, () => ({
      type: 'Feature',
      properties: {},
      geometry: {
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
      },
    })),
  },
})
// Layers of one type share a program.
const fill = (id, source) => ({
  id,
  source,
  type: 'fill',
  paint: { 'fill-opacity': 0.1, 'fill-antialias': false },
})
const container = document.body.appendChild(document.createElement('div'))
container.style = 'width: 480px; height: 270px'
const map = new Map({
  container,
  zoom: 3,
  attributionControl: false,
  style: {
    version: 8,
    sources: { small: squares(0.5, 1), large: squares(60, 12) },
    layers: [fill('glass', 'small'), fill('mist', 'large'), fill('ice', 'small')],
  },
})
await map.once('idle')
map.repaint = !location.search.includes('still')
Object.assign(window, { engine: map, gl: map.painter.context.gl })
