import type { Engine } from '../engine-names.js'
import { babylon } from './babylon.js'
import { maplibre } from './maplibre.js'
import { pixi } from './pixi.js'
import { playcanvas } from './playcanvas.js'
import { postprocessing } from './postprocessing.js'
import { three } from './three.js'

export const ENGINES: Engine[] = [three, babylon, pixi, maplibre, playcanvas, postprocessing]
