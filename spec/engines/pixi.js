import { AlphaFilter, Application, BlurFilter, Container, Graphics } from 'pixi.js'

const app = new Application()
await app.init({
  canvas: document.querySelector('canvas'),
  width: 480,
  height: 270,
  preference: 'webgl',
})
// The two blurs share a program.
for (const [label, size, filter] of [
  ['glass', 8, new BlurFilter({ quality: 1 })],
  ['mist', 480, new BlurFilter({ quality: 3 })],
  ['ice', 8, new AlphaFilter()],
]) {
  const container = new Container({ label, filters: [filter] })
  app.stage.addChild(container).addChild(new Graphics().rect(0, 0, size, size).fill('#88aaff'))
}
Object.assign(window, { engine: app, gl: app.renderer.gl })
