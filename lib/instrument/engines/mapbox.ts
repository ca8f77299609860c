import type { Adapter, Engine } from '../engine-names.js'
import { hookPainter, isMapbox, MAP_CONTEXT_PATHS, painterOf } from './support/map-painter.js'

const adapter: Adapter = (map, names) => {
  const painter = painterOf(map)
  return Boolean(painter) && isMapbox(painter) && hookPainter(painter, names)
}

export const mapbox: Engine = { name: 'Mapbox GL', adapter, contextPaths: MAP_CONTEXT_PATHS }
