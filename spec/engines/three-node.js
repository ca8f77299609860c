import * as THREE from 'three/webgpu'
import { createScene } from '../../examples/three/scene.js'

const trackTimestamp = location.search.includes('timer')
const renderer = new THREE.WebGPURenderer({
  forceWebGL: !location.search.includes('webgpu'),
  trackTimestamp,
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
renderer.setAnimationLoop((timeMs) => {
  if (isWebGPU) renderer.setRenderTarget(target)
  render(timeMs)
  renderer.setRenderTarget(null)
  if (isWebGPU) finalCopy.render(renderer)
  if (trackTimestamp)
    renderer.resolveTimestampsAsync('render').then((ms) => (window.ownTimerMs = ms))
})
