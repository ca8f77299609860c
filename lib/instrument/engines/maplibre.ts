import type { Adapter, Engine } from '../engine-names.js'

/** Takes the map, or its painter. */
const adapter: Adapter = (map, names) =>
  names.during(map.painter ?? map, 'renderLayer', (_, [, , layer]) =>
    names.set(layer.id, undefined, layer.id),
  )

export const maplibre: Engine = {
  name: 'MapLibre GL',
  adapter,
  contextPaths: ['painter.context.gl', 'context.gl'],
}
