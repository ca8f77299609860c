import { Application, Graphics } from 'pixi.js'
import { kind, openViewers, updateWith } from './plant.js'

const bars = new Graphics({ label: 'health bars' }).rect(0, 0, 30, 8).fill('green')
function drawBars() {
  for (let bar = 0; bar < 20; bar++)
    bars.rect(0, bar * 6, Math.random() * 30, 2).fill('red') /* appended */
}

const update = updateWith({ appended: drawBars })

async function openViewer() {
  const app = new Application()
  await app.init({ width: 128, height: 128, preference: 'webgl' }) /* abandoned */
  app.stage.addChild(kind === 'abandoned' ? bars.clone(true) : bars)
  app.ticker.add(update)
  return app.canvas
}
openViewers(openViewer)
