import * as THREE from 'three/webgpu'
import { createScene } from '../../examples/three/scene.js'

const renderer = new THREE.WebGPURenderer({
  forceWebGL: !location.search.includes('webgpu'),
})
await renderer.init()
Object.assign(window, { engine: renderer, gl: renderer.backend.gl })
const { render } = createScene(THREE, renderer)
const isWebGPU = renderer.backend.isWebGPUBackend
const target = new THREE.RenderTarget(480, 270)
target.texture.name = 'scene'
const finalCopy = new THREE.QuadMesh(
  new THREE.MeshBasicNodeMaterial({ name: 'final copy', map: target.texture }),
)
const timer = location.search.includes('timer') ? new THREE.GPUTimer(renderer) : null
renderer.setAnimationLoop((timeMs) => {
  timer?.begin()
  if (isWebGPU) renderer.setRenderTarget(target)
  render(timeMs)
  renderer.setRenderTarget(null)
  if (isWebGPU) finalCopy.render(renderer)
  timer?.end().then(({ delta }) => (window.ownTimerMs = delta))
})
