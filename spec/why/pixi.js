import * as PIXI from 'pixi.js'
import { cause, HEIGHT, isShown, noise, scatteredSamples, waves, WIDTH } from './plant.js'

function painted(body, resources) {
  const vertex = `in vec2 aPosition; out vec2 vUv;
    void main() { vUv = aPosition; gl_Position = vec4(aPosition * 2. - 1., 0., 1.); }`
  const fragment = `precision highp float; in vec2 vUv; uniform sampler2D map;
    void main() { ${body} gl_FragColor = vec4(tint, 1.); }`
  const shader = PIXI.Shader.from({ gl: { vertex, fragment }, resources })
  return new PIXI.Mesh({ geometry: new PIXI.MeshGeometry({}), shader })
}

const PLANTS = {
  geometry() {
    const flag = new PIXI.MeshPlane({ texture: PIXI.Texture.WHITE, verticesX: 200, verticesY: 200 })
    flag.scale = 80
    return flag
  },
  overdraw() {
    const haze = { texture: PIXI.Texture.WHITE, width: WIDTH, height: HEIGHT, alpha: 0.05 }
    return new PIXI.Container({ children: Array.from({ length: 20 }, () => new PIXI.Sprite(haze)) })
  },
  shader: () => painted(waves('vUv'), {}),
  textures() {
    const texels = { resource: noise(4096), width: 4096, height: 4096, format: 'rgba8unorm' }
    const map = new PIXI.BufferImageSource({ ...texels, addressMode: 'repeat' })
    return painted(scatteredSamples('texture2D(map', 'vUv'), { map })
  },
}

async function start() {
  const app = new PIXI.Application()
  const canvas = document.querySelector('canvas')
  const size = { width: WIDTH, height: HEIGHT, resolution: devicePixelRatio, autoDensity: true }
  await app.init({ canvas, ...size, preference: 'webgl' })
  if (isShown) app.stage.addChild(PLANTS[cause]()).label = 'Planted'
  const star = app.stage.addChild(new PIXI.Graphics().star(0, 0, 400, 30).fill('gold'))
  star.position.set(WIDTH / 2, HEIGHT / 2)
  app.ticker.add(() => (star.rotation += 0.01))
  window.gl = app.renderer.gl
}
void start()
