import 'webgl-memory'
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js'
import { Engine } from '@babylonjs/core/Engines/engine.js'
import { SceneInstrumentation } from '@babylonjs/core/Instrumentation/sceneInstrumentation.js'
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js'
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js'
import { DynamicTexture } from '@babylonjs/core/Materials/Textures/dynamicTexture.js'
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js'
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js'
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js'
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js'
import '@babylonjs/core/Meshes/instancedMesh.js'
import { Scene } from '@babylonjs/core/scene.js'

const engine = new Engine(document.querySelector('canvas'), false)
const scene = new Scene(engine)
new FreeCamera('camera', new Vector3(0, 0, -5), scene)
new HemisphericLight('sky', new Vector3(0, 0, -1), scene)
const material = new StandardMaterial('wall', scene)
material.diffuseTexture = new DynamicTexture('bricks', 256, scene, true)
material.diffuseTexture.update()
const globe = Object.assign(CreateSphere('Globe', {}, scene), { material })
const crate = Object.assign(CreateBox('Crate', {}, scene), { material })
for (let count = 0; count < 40; count++) crate.createInstance('crate')
const mirror = new RenderTargetTexture('mirror', 128, scene, { samples: 4 })
mirror.renderList = [globe]
scene.customRenderTargets.push(mirror)
const instrumentation = new SceneInstrumentation(scene)

await scene.whenReadyAsync(true)
window.gl = engine._gl
engine.runRenderLoop(() => {
  scene.render()
  if (scene.getFrameId() < 5) return
  const draws = instrumentation.drawCallsCounter.current
  window.counted = { draws, triangles: scene.getActiveIndices() / 3 }
})
