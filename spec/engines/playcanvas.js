import { Application, BLEND_NORMAL, Entity, StandardMaterial } from 'playcanvas'

const app = new Application(document.querySelector('canvas'), {
  graphicsDeviceOptions: { antialias: false },
})
function add(name, component, options) {
  const entity = new Entity(name)
  entity.addComponent(component, options)
  app.root.addChild(entity)
  return entity
}
add('camera', 'camera').setPosition(0, 5, 0)
app.root.findByName('camera').setEulerAngles(-90, 0, 0)
add('sun', 'light')
for (const [name, size, count] of [
  ['glass', 0.3, 1],
  ['mist', 20, 4],
  ['ice', 0.3, 1],
]) {
  const material = Object.assign(new StandardMaterial(), {
    name,
    opacity: 0.1,
    blendType: BLEND_NORMAL,
  })
  material.update()
  for (let index = 0; index < count; index++)
    add(`${name} mesh`, 'render', { type: 'plane', material }).setLocalScale(size, 1, size)
}
const { gpuProfiler, gl } = app.graphicsDevice
if (location.search.includes('timer')) {
  gpuProfiler.enabled = true
  app.on('frameend', () => (window.ownTimerMs = gpuProfiler._frameTime))
}
app.start()
Object.assign(window, { engine: app, gl })
