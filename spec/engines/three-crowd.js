// Makes 100,000 meshes as it loads, most of them out of view.
import * as THREE from 'three'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
const scene = new THREE.Scene()
const [geometry, material] = [new THREE.BoxGeometry(), new THREE.MeshNormalMaterial()]
for (let index = 0; index < 100_000; index++)
  scene.add(new THREE.Mesh(geometry, material).translateX(index))
renderer.render(scene, new THREE.PerspectiveCamera().translateZ(5))
window.loadedMs = performance.now()
