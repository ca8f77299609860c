import 'webgl-memory'
import * as THREE from 'three'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.shadowMap.enabled = true
renderer.info.autoReset = false
const camera = new THREE.PerspectiveCamera(50, 16 / 9).translateZ(8)
const sun = Object.assign(new THREE.DirectionalLight(), { castShadow: true })
const map = new THREE.CanvasTexture(new ImageData(300, 200))
map.name = 'bricks'
const material = new THREE.MeshLambertMaterial({ map })
const globe = new THREE.Mesh(new THREE.SphereGeometry(), material)
Object.assign(globe, { name: 'Globe', castShadow: true, receiveShadow: true })
const crates = new THREE.InstancedMesh(new THREE.BoxGeometry(), material, 40)
const shards = new THREE.BatchedMesh(5, 100, 100, material)
const shard = shards.addGeometry(new THREE.PlaneGeometry())
for (let count = 0; count < 5; count++) shards.addInstance(shard)
const scene = new THREE.Scene().add(sun, globe, crates, shards)
const mirror = new THREE.WebGLRenderTarget(128, 64, { samples: 4, type: THREE.HalfFloatType })
mirror.texture.name = 'mirror'

window.gl = renderer.getContext()
renderer.setAnimationLoop(() => {
  renderer.info.reset()
  for (const target of [mirror, null]) {
    renderer.setRenderTarget(target)
    renderer.render(scene, camera)
  }
  window.counted = { draws: renderer.info.render.calls, triangles: renderer.info.render.triangles }
})
