// Some things here have names, as in a scene that has been loaded from a file.
import * as THREE from 'three'
import { Reflector } from 'three/addons/objects/Reflector.js'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setSize(64, 64)
renderer.shadowMap.enabled = true
const scene = new THREE.Scene()
const camera = new THREE.PerspectiveCamera()
camera.position.z = 5

function add(parent, object, name = '') {
  parent.add(Object.assign(object, { name, castShadow: true, frustumCulled: false }))
  return object
}
const mesh = (options) =>
  new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial(options))
const loaded = add(scene, new THREE.Group(), 'Scene')
add(add(add(loaded, new THREE.Group(), 'Car'), new THREE.Group(), 'RootNode'), mesh(), 'mesh_0')
add(loaded, mesh(), 'Wheel')
add(loaded, mesh({ name: 'Paint' }), 'Door')
add(loaded, mesh())

for (const light of [
  add(scene, new THREE.DirectionalLight(), 'sun'),
  add(add(scene, new THREE.Group(), 'Lamp'), new THREE.SpotLight()),
  add(scene, new THREE.PointLight()),
]) {
  light.shadow.mapSize.set(16, 16)
}

const size = { textureWidth: 16, textureHeight: 16, multisample: 0 }
add(scene, new Reflector(new THREE.PlaneGeometry(), size)).position.z = -2
const probe = new THREE.CubeCamera(0.1, 10, new THREE.WebGLCubeRenderTarget(8))
const minimap = new THREE.WebGLRenderTarget(16, 16)
minimap.texture.name = 'minimap'
const surroundings = new THREE.Scene().add(mesh())

renderer.setAnimationLoop(() => {
  renderer.render(scene, camera)
  probe.update(renderer, surroundings)
  renderer.setRenderTarget(minimap)
  renderer.render(surroundings, camera)
  renderer.setRenderTarget(null)
})
