// An animated scene in which each object is drawn 20 times over. `?Knot` draws that one 21 times, and
// `?all` every one, which makes it 5% slower.
import * as THREE from 'three'

const [WIDTH, HEIGHT] = [320, 180]
const slower = location.search.slice(1)

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setSize(WIDTH, HEIGHT)
const scene = new THREE.Scene()
const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.1, 50)
const sun = new THREE.DirectionalLight('white', 2)
sun.position.set(1, 2, 3)
scene.add(sun, new THREE.HemisphereLight('white', 'brown', 1))

function add(name, geometry, material, x, y) {
  const mesh = new THREE.InstancedMesh(geometry, material, [name, 'all'].includes(slower) ? 21 : 20)
  Object.assign(material, { name, depthTest: false })
  material.color.setHSL(Math.random(), 0.7, 0.5)
  mesh.position.set(x, y, 0)
  mesh.rotation.x = Math.random()
  mesh.renderOrder = scene.children.length
  scene.add(mesh)
  return mesh
}
const meshes = [
  add('Crate', new THREE.BoxGeometry(2, 2, 2), new THREE.MeshLambertMaterial(), -2.4, 0),
  add('Ball', new THREE.SphereGeometry(1.1, 12, 8), new THREE.MeshPhongMaterial(), 2.5, 0.5),
  add('Gem', new THREE.IcosahedronGeometry(0.9), new THREE.MeshStandardMaterial(), 0.5, -1),
  add('Knot', new THREE.TorusKnotGeometry(0.6, 0.2, 24, 5), new THREE.MeshToonMaterial(), 0, 1),
]

const timer = new THREE.Timer()
renderer.setAnimationLoop(() => {
  timer.update()
  for (const mesh of meshes) mesh.rotation.y += timer.getDelta()
  // Each object's cost changes by half as the camera comes and goes.
  camera.position.z = 6 + 0.6 * Math.sin(timer.getElapsed() * 3)
  renderer.render(scene, camera)
})
