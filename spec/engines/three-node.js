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
renderer.setAnimationLoop((timeMs) => {
  render(timeMs)
  if (trackTimestamp)
    renderer.resolveTimestampsAsync('render').then((ms) => (window.ownTimerMs = ms))
})
