// 2,000 draws as most apps make them: 20 materials that have textures and no names, and 100 meshes
// whose vertices are sent again in every frame.
import * as THREE from 'three'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
const scene = new THREE.Scene().add(new THREE.HemisphereLight())
const camera = new THREE.PerspectiveCamera(50, 16 / 9).translateZ(50)
const shapes = [
  new THREE.BoxGeometry(0.6, 0.6, 0.6),
  new THREE.PlaneGeometry(0.6, 0.6),
  new THREE.OctahedronGeometry(0.4),
  new THREE.TetrahedronGeometry(0.4),
]
const materials = Array.from({ length: 20 }, (_, index) => {
  const map = new THREE.DataTexture(new Uint8Array(16 * 16 * 4).fill(50 + 10 * index), 16, 16)
  map.needsUpdate = true
  return new THREE.MeshLambertMaterial({ map })
})
const streamed = []
for (let index = 0; index < 2000; index++) {
  const shape = shapes[index % shapes.length]
  const geometry = index < 100 ? shape.clone() : shape
  if (geometry !== shape) {
    streamed.push(geometry.attributes.position.setUsage(THREE.DynamicDrawUsage))
  }
  const mesh = new THREE.Mesh(geometry, materials[index % materials.length])
  scene.add(mesh.translateX((index % 50) - 25).translateY(index / 50 - 20))
}
function render() {
  for (const positions of streamed) {
    positions.setZ(0, Math.sin(performance.now()) / 4).needsUpdate = true
  }
  renderer.render(scene, camera)
}
Object.assign(window, { engine: renderer, gl: renderer.getContext(), render })
