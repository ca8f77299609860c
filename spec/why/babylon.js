import { Engine } from '@babylonjs/core/Engines/engine.js'
import { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js'
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js'
import * as BABYLON from '../libraries/common/babylon-classes.js'
import { cause, HEIGHT, isShown, noise, scatteredSamples, waves, WIDTH } from './plant.js'

const canvas = document.querySelector('canvas')
canvas.style = `width: ${WIDTH}px; height: ${HEIGHT}px`
const engine = new Engine(canvas, false, {}, true)
const scene = new BABYLON.Scene(engine)
new BABYLON.FreeCamera('eye', new BABYLON.Vector3(0, 0, -5), scene)
new BABYLON.DirectionalLight('sun', new BABYLON.Vector3(1, -1, 1), scene)
const crate = BABYLON.CreateBox('crate', {}, scene)
crate.position.set(-2, 0, -1)

const wall = (material) =>
  Object.assign(BABYLON.CreatePlane('wall', { width: 9, height: 5 }, scene), { material })
function painted(body) {
  const vertexSource = `attribute vec3 position; attribute vec2 uv; uniform mat4 worldViewProjection;
    varying vec2 vUv;
    void main() { vUv = uv; gl_Position = worldViewProjection * vec4(position, 1.); }`
  const fragmentSource = `varying vec2 vUv; uniform sampler2D map;
    void main() { ${body}
      gl_FragColor = vec4(tint, 1.);
    }`
  const options = { attributes: ['position', 'uv'], uniforms: ['worldViewProjection'] }
  return new ShaderMaterial('Planted', scene, { vertexSource, fragmentSource }, options)
}
const standard = (more) => Object.assign(new BABYLON.StandardMaterial('Planted', scene), more)
const PLANTS = {
  geometry: () => (CreateSphere('ball', { segments: 130 }, scene).material = standard()),
  overdraw() {
    const haze = standard({ alpha: 0.05, disableLighting: true })
    for (let layer = 0; layer < 30; layer++) wall(haze)
  },
  shader: () => wall(painted(waves('vUv'))),
  textures() {
    const map = BABYLON.RawTexture.CreateRGBATexture(noise(4096), 4096, 4096, scene, false)
    map.wrapU = map.wrapV = BABYLON.RawTexture.WRAP_ADDRESSMODE
    wall(painted(scatteredSamples('texture2D(map', 'vUv')).setTexture('map', map))
  },
}
if (isShown) PLANTS[cause]()

await scene.whenReadyAsync()
window.gl = canvas.getContext('webgl2')
engine.runRenderLoop(() => {
  crate.rotation.y += 0.01
  scene.render()
})
