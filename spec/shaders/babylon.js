// `?plant=` makes one feature of Babylon.js's own material the expensive one.
import { Engine } from '@babylonjs/core/Engines/engine.js'
import { PointLight } from '@babylonjs/core/Lights/pointLight.js'
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js'
import * as BABYLON from '../libraries/common/babylon-classes.js'

const { Vector3 } = BABYLON
const engine = new Engine(
  Object.assign(document.querySelector('canvas'), { width: 240, height: 135 }),
  false,
)
const scene = new BABYLON.Scene(engine)
new BABYLON.FreeCamera('eye', new Vector3(0, 0, -5), scene)
const sun = new BABYLON.DirectionalLight('sun', new Vector3(0.2, -0.2, 1), scene)
const wall = BABYLON.CreatePlane('wall', { width: 12, height: 8 }, scene)

const PLANTS = {
  shadows() {
    Object.assign(sun, {
      position: new Vector3(-1, 1, -5),
      shadowMinZ: 1,
      shadowMaxZ: 12,
      shadowFrustumSize: 14,
    })
    const crate = BABYLON.CreateBox('crate', { size: 0.5 }, scene)
    crate.position.z = -1
    const shadows = new BABYLON.ShadowGenerator(128, sun)
    shadows.addShadowCaster(crate).useContactHardeningShadow = true
    wall.receiveShadows = true
    return new BABYLON.StandardMaterial('Planted', scene)
  },
  lights() {
    for (let index = 0; index < 7; index++)
      new PointLight(`lamp ${index}`, new Vector3(index - 3, 1, -2), scene)
    return Object.assign(new PBRMaterial('Planted', scene), {
      metallic: 0,
      roughness: 0.5,
      maxSimultaneousLights: 8,
    })
  },
}
wall.material = PLANTS[new URLSearchParams(location.search).get('plant')]()

await scene.whenReadyAsync()
engine.runRenderLoop(() => {
  wall.rotation.y = Math.sin(performance.now() / 300) / 5
  scene.render()
})
