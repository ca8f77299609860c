import { Deck, DirectionalLight, LightingEffect, PostProcessEffect } from '@deck.gl/core'
import { layers } from './scenes/deck-layers.js'

const sepia = {
  name: 'sepia',
  fs: 'vec4 sepia_filterColor_ext(vec4 color, vec2 size, vec2 at) { return color * vec4(1.0, 0.9, 0.7, 1.0); }',
  passes: [{ filter: true }],
}
const sun = new DirectionalLight({ direction: [-1, -1, -2], _shadow: true })
const hasEffects = location.search.includes('effects')
function start() {
  const deck = new Deck({
    canvas: document.querySelector('canvas'),
    width: 160,
    height: 90,
    initialViewState: { longitude: 0, latitude: 0, zoom: 3 },
    layers: layers(),
    effects: hasEffects ? [new LightingEffect({ sun }), new PostProcessEffect(sepia, {})] : [],
    _animate: location.search.includes('animate'),
    onDeviceInitialized: ({ gl }) => Object.assign(window, { engine: deck, gl }),
    onAfterRender() {
      if (location.search.includes('pick')) deck.pickObject({ x: 80, y: 45 })
    },
  })
}
start()
