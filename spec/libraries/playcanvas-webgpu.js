// The floor, which fills the view, is the expensive thing.
import * as pc from 'playcanvas'

const canvas = Object.assign(document.querySelector('canvas'), { width: 240, height: 135 })
const graphicsDevice = await pc.createGraphicsDevice(canvas, {
  deviceTypes: ['webgpu'],
  antialias: false,
})
const app = new pc.Application(canvas, { graphicsDevice })
function add(name, component, options) {
  const entity = new pc.Entity(name)
  entity.addComponent(component, options)
  app.root.addChild(entity)
  return entity
}
add('eye', 'camera').setPosition(0, 0, 3)
add('sun', 'light', { castShadows: true, shadowResolution: 64 }).setEulerAngles(60, 0, 0)
add('floor', 'render', { type: 'box' }).setLocalScale(9, 9, 0.1)
app.start()
