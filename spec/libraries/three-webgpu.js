// On WebGPU, or with ?webgl on the same renderer's other back end.
import { Fn, instancedArray, instanceIndex } from 'three/tsl'
import * as THREE from 'three/webgpu'
import { createStillLife } from './common/three-scene.js'

const forceWebGL = location.search.includes('webgl')
const renderer = new THREE.WebGPURenderer({ canvas: document.querySelector('canvas'), forceWebGL })
await renderer.init()
const { scene, camera, add } = createStillLife(THREE, renderer)

// These two share a pipeline, which is labelled for the first.
const tile = new THREE.PlaneGeometry(0.2, 0.2)
const tiles = add(new THREE.BundleGroup(), 0, -1)
for (const name of ['slate', 'marble']) {
  tiles.add(new THREE.Mesh(tile, new THREE.MeshBasicMaterial({ name })))
}

const ages = instancedArray(64, 'float')
const grow = Fn(() => void ages.element(instanceIndex).addAssign(1))().compute(64)
renderer.setAnimationLoop(() => {
  if (!forceWebGL) renderer.compute(grow)
  renderer.render(scene, camera)
})
