// The engines that give names. To add one, write a file here that exports an `Engine`, and list it
// below. Give it a page in spec/libraries, written as its users write, with one expensive thing in it.

import type { Engine } from '../scopes/engine-names.js'
import { babylon } from './babylon.js'
import { cesium } from './cesium.js'
import { deck } from './deck.js'
import { mapbox } from './mapbox.js'
import { maplibre } from './maplibre.js'
import { phaser3 } from './phaser-3.js'
import { phaser } from './phaser.js'
import { pixi7 } from './pixi-7.js'
import { pixi } from './pixi.js'
import { playcanvas } from './playcanvas.js'
import { postprocessing } from './postprocessing.js'
import { tensorflow } from './tensorflow.js'
import { three } from './three.js'

export const ENGINES: Engine[] = [
  three,
  babylon,
  pixi,
  pixi7,
  maplibre,
  mapbox,
  deck,
  cesium,
  phaser,
  phaser3,
  playcanvas,
  postprocessing,
  tensorflow,
]
