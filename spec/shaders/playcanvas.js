// `?plant=` makes one feature of PlayCanvas's own material the expensive one. `&webgpu` draws with that.
import * as pc from 'playcanvas'

const query = new URLSearchParams(location.search)
const canvas = Object.assign(document.querySelector('canvas'), { width: 240, height: 135 })
const deviceTypes = [query.has('webgpu') ? 'webgpu' : 'webgl2']
const graphicsDevice = await pc.createGraphicsDevice(canvas, { deviceTypes, antialias: false })
const app = new pc.Application(canvas, { graphicsDevice })
function add(component, options) {
  const entity = new pc.Entity()
  entity.addComponent(component, options)
  app.root.addChild(entity)
  return entity
}
add('camera').setPosition(0, 0, 5)
const material = Object.assign(new pc.StandardMaterial(), { name: 'Planted' })
const wall = add('render', { type: 'box', material })
wall.setLocalScale(12, 8, 0.1)

const PLANTS = {
  shadows() {
    const soft = { shadowType: pc.SHADOW_PCSS_32F, shadowSamples: 32, shadowBlockerSamples: 32 }
    add('light', { castShadows: true, shadowResolution: 64, ...soft }).setEulerAngles(70, 0, 0)
  },
  lights() {
    for (let index = 0; index < 12; index++)
      add('light', { type: 'omni', range: 20, intensity: 0.1 }).setPosition(index - 6, 1, 2)
  },
}
PLANTS[query.get('plant')]()

app.on('update', () => wall.setEulerAngles(0, Math.sin(performance.now() / 300) * 10, 0))
app.start()
