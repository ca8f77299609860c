// three.js beside an Emscripten module on the main thread. The transcoder is copied beside the page.
import * as THREE from 'three'
import { createScene } from '../../examples/three/scene.js'

const folder = 'basis/'
const script = Object.assign(document.createElement('script'), {
  src: `${folder}basis_transcoder.js`,
})
await new Promise((onload, onerror) =>
  document.head.append(Object.assign(script, { onload, onerror })),
)
window.basis = await window.BASIS({ locateFile: (name) => folder + name })
window.basis.initializeBasis()

const renderer = new THREE.WebGLRenderer()
const { render } = createScene(THREE, renderer)
renderer.setSize(64, 36)
renderer.setAnimationLoop(render)
