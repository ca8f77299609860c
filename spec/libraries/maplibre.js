import { Map, setWorkerUrl } from 'maplibre-gl'
import coin from './assets/coin.png'
import { keepDrawing, mapOptions } from './scenes/map.js'

setWorkerUrl(new URL('maplibre-worker.js', location.href).href)
const options = mapOptions()
if (location.search.includes('terrain')) {
  const tiles = [new URL(coin, location.href).href]
  options.style.sources.heights = { type: 'raster-dem', tiles, maxzoom: 0 }
  options.style.terrain = { source: 'heights', exaggeration: 0.001 }
}
await keepDrawing(new Map(options))
