import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js'
import '@babylonjs/core/Engines/AbstractEngine/abstractEngine.timeQuery.js'
import { Engine } from '@babylonjs/core/Engines/engine.js'
import '@babylonjs/core/Engines/Extensions/engine.query.js'
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js'
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js'
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js'
import { CreatePlane } from '@babylonjs/core/Meshes/Builders/planeBuilder.js'
import { PassPostProcess } from '@babylonjs/core/PostProcesses/passPostProcess.js'
import { Scene } from '@babylonjs/core/scene.js'

const engine = new Engine(document.querySelector('canvas'), false)
const scene = new Scene(engine)
const camera = new FreeCamera('camera', new Vector3(0, 0, -5), scene)
new HemisphericLight('sky', new Vector3(0, 0, -1), scene)
new PassPostProcess('final copy', 1, camera)
for (const [name, size, count] of [
  ['glass', 0.3, 1],
  ['mist', 20, 6],
  ['ice', 0.3, 1],
]) {
  const material = Object.assign(new StandardMaterial(name, scene), { alpha: 0.1 })
  for (let index = 0; index < count; index++)
    CreatePlane(`${name} mesh`, { size }, scene).material = material
}
const hasTimer = location.search.includes('timer')
if (hasTimer) engine.captureGPUFrameTime(true)
engine.runRenderLoop(() => {
  scene.render()
  if (hasTimer) window.ownTimerMs = engine.getGPUFrameTimeCounter().current / 1e6
})
await scene.whenReadyAsync()
Object.assign(window, { engine, gl: engine._gl })
