import { Map, setWorkerUrl } from 'maplibre-gl'
import coin from './assets/coin.png'
import { keepDrawing, mapOptions } from './scenes/map.js'

setWorkerUrl(new URL('maplibre-worker.js', location.href).href)
const hasTerrain = location.search.includes('terrain')
const options = mapOptions(hasTerrain ? 0 : undefined)
if (hasTerrain) {
  const tiles = [new URL(coin, location.href).href]
  options.style.sources.heights = { type: 'raster-dem', tiles, maxzoom: 0 }
  options.zoom = 0
  options.style.terrain = { source: 'heights', exaggeration: 0.001 }
}
const map = new Map(options)
await keepDrawing(map)
// What lies on the terrain is drawn again only when it changes.
if (hasTerrain) map.on('render', () => map.setPaintProperty('parks', 'fill-opacity', Math.random()))
