// Which material eats the frame? Find out with:
//   node bin/webgl-profiler.js record examples/three/index.html
import * as THREE from 'three'
import { createScene } from './scene.js'

const renderer = new THREE.WebGLRenderer()
renderer.setAnimationLoop(createScene(THREE, renderer).render)
