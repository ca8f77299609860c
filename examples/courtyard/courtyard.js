// An ordinary three.js scene, with the usual oversights. Nothing here knows of the profiler.
import * as THREE from 'three'
import { Reflector } from 'three/addons/objects/Reflector.js'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setSize(480, 270)
renderer.shadowMap.enabled = true

const scene = new THREE.Scene()
scene.background = new THREE.Color('#9db8d9')
const sun = new THREE.DirectionalLight('#fff2dd', 2.5)
Object.assign(sun, { name: 'sun', castShadow: true }).position.set(-4, 7, 5)
sun.shadow.mapSize.set(1024, 1024)
sun.shadow.normalBias = 0.03
scene.add(sun, new THREE.HemisphereLight('#bcd4ff', '#5a4630', 1.2))

function add(name, color, geometry, [x, y, z]) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ name, color }))
  Object.assign(mesh, { castShadow: true, receiveShadow: true }).position.set(x, y, z)
  scene.add(mesh)
  return mesh
}

add('paving', '#c9b99a', new THREE.BoxGeometry(12, 0.2, 9), [0, -0.11, 0])
add('beam', '#b5654a', new THREE.BoxGeometry(7.2, 0.3, 0.7), [0, 2.55, -2])
for (let x = -3; x <= 3; x += 1.5)
  add('column', '#efe6d5', new THREE.CylinderGeometry(0.22, 0.28, 2.4, 24), [x, 1.2, -2])
// The one thing that moves casts no shadow.
const lantern = add('lantern', '#ffb347', new THREE.IcosahedronGeometry(0.25, 1), [0, 1, 0])
lantern.castShadow = false

const pool = new Reflector(new THREE.CircleGeometry(1.7, 48), {
  color: '#6f8fa5',
  textureWidth: 1024,
  textureHeight: 1024,
  multisample: 0,
})
scene.add(pool.rotateX(-Math.PI / 2))

const camera = new THREE.PerspectiveCamera(45, 16 / 9)
camera.position.set(0, 2, 6)
camera.lookAt(0, 0.8, 0)

renderer.setAnimationLoop((timeMs) => {
  lantern.position.set(Math.sin(timeMs / 900), 1, Math.cos(timeMs / 900) - 0.5)
  renderer.render(scene, camera)
})
