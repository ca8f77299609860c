import * as PIXI from 'pixi.js-7'
import { populate, ripples, size } from './scenes/pixi.js'

async function start() {
  const app = new PIXI.Application({
    view: document.querySelector('canvas'),
    autoStart: false,
    ...size,
  })
  const vertex =
    'attribute vec2 aPosition; void main() { gl_Position = vec4(aPosition, 0.0, 1.0); }'
  await populate(PIXI, app, {
    graphics: new PIXI.Graphics().beginFill(0xff0000).drawRect(0, 0, 9, 9),
    mesh: new PIXI.Mesh(
      new PIXI.Geometry().addAttribute('aPosition', [-1, -1, 3, -1, -1, 3]),
      PIXI.Shader.from(vertex, ripples('mesh', 'uTide'), { uTide: 1 }),
    ),
    filter: new PIXI.Filter(undefined, ripples('filter', 'uHeat'), { uHeat: 1 }),
    blur: (quality) => new PIXI.BlurFilter(8, quality),
  })
}
await start()
