// The blur is the expensive thing.
import { Application, Assets, BlurFilter, ColorMatrixFilter, Sprite } from 'pixi.js'
import smokeUrl from './assets/smoke.png'

async function start() {
  const app = new Application()
  const size = { width: 192, height: 108 }
  const canvas = document.querySelector('canvas')
  await app.init({ canvas, autoStart: false, preference: 'webgpu', ...size })
  const texture = await Assets.load(smokeUrl)
  app.stage.addChild(new Sprite({ texture, ...size, filters: [new BlurFilter({ quality: 6 })] }))
  app.stage.addChild(new Sprite({ texture, width: 9, filters: [new ColorMatrixFilter()] }))
  app.start()
}
void start()
