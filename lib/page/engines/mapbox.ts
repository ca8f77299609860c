import type { Adapter, Engine, Foreign } from '../scopes/engine-names.js'
import { hookPainter, isMapbox, MAP_CONTEXT_PATHS, painterOf } from './support/map-painter.js'

function isInstance(map: Foreign): boolean {
  const painter = painterOf(map)
  return Boolean(painter) && isMapbox(painter)
}

const adapter: Adapter = (map, names) => isInstance(map) && hookPainter(painterOf(map), names)

export const mapbox: Engine = {
  name: 'Mapbox GL',
  adapter,
  contextPaths: MAP_CONTEXT_PATHS,
  isInstance,
  globalMark: 'mapboxgl',
}
