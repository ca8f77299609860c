import * as THREE from 'three'
import { cause, HEIGHT, isShown, noise, scatteredSamples, waves, WIDTH } from './plant.js'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setPixelRatio(devicePixelRatio)
renderer.setSize(WIDTH, HEIGHT)
const scene = new THREE.Scene()
const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.1, 50)
camera.position.z = 5
scene.add(new THREE.HemisphereLight('white', 'brown', 2))
const crate = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshStandardMaterial())
crate.position.set(-2, 0, 1)
scene.add(crate)

const wall = new THREE.PlaneGeometry(9, 5)
const painted = (body, uniforms = {}) =>
  new THREE.ShaderMaterial({
    uniforms,
    vertexShader: `varying vec2 vUv;
      void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }`,
    fragmentShader: `varying vec2 vUv; uniform sampler2D map;
      void main() { ${body} gl_FragColor = vec4(tint, 1); }`,
  })
const PLANTS = {
  geometry: () =>
    new THREE.Mesh(new THREE.TorusKnotGeometry(0.4, 0.1, 600, 50), new THREE.MeshLambertMaterial()),
  overdraw() {
    const haze = new THREE.MeshBasicMaterial({
      transparent: true,
      opacity: 0.05,
      depthWrite: false,
    })
    return new THREE.InstancedMesh(wall, haze, 30)
  },
  shader: () => new THREE.Mesh(wall, painted(waves('vUv'))),
  textures() {
    const map = new THREE.DataTexture(noise(4096), 4096, 4096)
    map.wrapS = map.wrapT = THREE.RepeatWrapping
    map.minFilter = map.magFilter = THREE.LinearFilter
    map.needsUpdate = true
    const body = scatteredSamples('texture2D(map', 'vUv')
    return new THREE.Mesh(wall, painted(body, { map: { value: map } }))
  },
}
const planted = PLANTS[cause]()
planted.material.name = 'Planted'
if (isShown) scene.add(planted)

window.gl = renderer.getContext()
renderer.setAnimationLoop((timeMs) => {
  crate.rotation.y = timeMs / 1000
  renderer.render(scene, camera)
})
