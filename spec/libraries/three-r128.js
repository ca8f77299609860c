import * as THREE from 'three-r128'
import { createStillLife } from './common/three-scene.js'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
const { scene, camera } = createStillLife(THREE, renderer)
renderer.setAnimationLoop(() => renderer.render(scene, camera))
