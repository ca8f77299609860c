// deck.gl draws into the map's own context, between its layers.
import { Deck } from '@deck.gl/core'
import { Map, setWorkerUrl } from 'maplibre-gl'
import { layers } from './scenes/deck-layers.js'
import { keepDrawing, mapOptions } from './scenes/map.js'

setWorkerUrl(new URL('maplibre-worker.js', location.href).href)
const map = new Map(mapOptions(1))
await map.once('load')
let deck
map.addLayer(
  {
    id: 'overlay',
    type: 'custom',
    onAdd(_, gl) {
      const viewState = { longitude: 0, latitude: 0, zoom: 3 }
      const _customRender = () => map.triggerRepaint()
      deck = new Deck({ gl, width: null, height: null, viewState, layers: layers(), _customRender })
    },
    // As in @deck.gl/mapbox.
    render: () => deck.isInitialized && deck._drawLayers('map', { clearCanvas: false }),
  },
  'shops',
)
await keepDrawing(map)
