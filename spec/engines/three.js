import Stats from 'stats-gl'
import * as THREE from 'three'
import { createScene } from '../../examples/three/scene.js'

const renderer = (window.engine = new THREE.WebGLRenderer())
const { scene, render } = createScene(THREE, renderer)
Object.assign(window, { gl: renderer.getContext(), scene, render })
const stats = location.search.includes('timer') && new Stats({ trackGPU: true })
if (stats) await stats.init(renderer)
if (!location.search.includes('still')) {
  renderer.setAnimationLoop((timeMs) => {
    render(timeMs)
    if (!stats) return
    stats.update()
    window.ownTimerMs = stats.totalGpuDuration || window.ownTimerMs
  })
}
