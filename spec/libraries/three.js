import * as THREE from 'three'
import { createMarble, createStillLife } from './common/three-scene.js'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
const { scene, camera, add } = createStillLife(THREE, renderer)
add(createMarble(THREE), 1)
renderer.setAnimationLoop(() => renderer.render(scene, camera))
