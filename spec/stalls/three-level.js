// A game that does what users' games do in the middle of play. `?load` has many materials instead.
import * as THREE from 'three'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setSize(32, 32)
const scene = new THREE.Scene()
const camera = new THREE.PerspectiveCamera()
camera.position.z = 4
const add = (material) => scene.add(new THREE.Mesh(new THREE.PlaneGeometry(), material))
add(new THREE.MeshPhysicalMaterial({ name: 'BossArmor', clearcoat: 1, sheen: 1, iridescence: 1 }))
scene.add(new THREE.PointLight(), new THREE.PointLight())

function buildLevel() {
  for (const endMs = performance.now() + 600; performance.now() < endMs;);
  for (let index = 0; index < 30; index++) {
    add(
      new THREE.ShaderMaterial({
        fragmentShader: `void main() { gl_FragColor = vec4(${index}); }`,
      }),
    )
  }
}
if (location.search === '?load') buildLevel()

const frames = async (count) => {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame)
}
window.play = async () => {
  const picture = new OffscreenCanvas(4096, 4096)
  picture.getContext('2d').fillRect(0, 0, 9, 9)
  const map = await new THREE.TextureLoader().loadAsync(
    URL.createObjectURL(await picture.convertToBlob()),
  )
  await frames(15)
  scene.add(new THREE.PointLight())
  await frames(15)
  add(
    new THREE.MeshBasicMaterial({
      name: 'Ground',
      map: Object.assign(map, { generateMipmaps: false }),
    }),
  )
  await frames(15)
}
renderer.setAnimationLoop(() => renderer.render(scene, camera))
