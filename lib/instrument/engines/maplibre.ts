import type { Adapter } from '../engine-names.js'

export const maplibre: Adapter = (map, names) =>
  names.during(map.painter, 'renderLayer', (_, [, , layer]) => names.set(layer.id))
