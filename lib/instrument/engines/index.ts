import type { Adapter } from '../engine-names.js'
import { babylon } from './babylon.js'
import { maplibre } from './maplibre.js'
import { pixi } from './pixi.js'
import { playcanvas } from './playcanvas.js'
import { three } from './three.js'

/** Each engine's name and adapter, and the paths by which `record` gets from its main object to its context. */
export const ENGINES: [name: string, adapter: Adapter, ...contextPaths: string[]][] = [
  ['three.js', three, 'getContext()', 'backend.gl'],
  ['Babylon.js', babylon, '_gl'],
  ['PixiJS', pixi, 'gl'],
  ['MapLibre GL', maplibre, 'painter.context.gl'],
  ['PlayCanvas', playcanvas, 'graphicsDevice.gl'],
]
