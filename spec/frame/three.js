import * as THREE from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { kind, openViewers, updateWith } from './plant.js'

const scene = new THREE.Scene()
const camera = new THREE.PerspectiveCamera()
camera.position.z = 4
const shape = new THREE.PlaneGeometry(0.1, 0.1)
const material = new THREE.MeshNormalMaterial({ name: 'Decal' }) /* more-draws */
const times = (count, make) => Array.from({ length: count }, make)
const place = (object) => (scene.add(object), object.position.randomDirection(), object)
place(new THREE.Mesh(shape, material))

const heavy =
  kind === 'raycast' && times(3, () => new THREE.Mesh(new THREE.SphereGeometry(3, 300, 300)))
const raycaster = new THREE.Raycaster()
function pickHovered(/* raycast */) {
  raycaster.setFromCamera(new THREE.Vector2(), camera)
  raycaster.intersectObjects(heavy)
}
if (heavy) addEventListener('pointermove', pickHovered)

if (kind === 'matrices') scene.add(Object.assign(new THREE.Group(), { visible: false }))
if (kind === 'matrices') times(150_000, () => scene.children[1].add(new THREE.Object3D()))

const dancers = times(kind === 'animation' ? 3000 : 0, () => {
  const tracks = times(
    40,
    () => new THREE.QuaternionKeyframeTrack('.quaternion', [0, 1], [0, 0, 0, 1, 0, 1, 0, 0]),
  )
  const mixer = new THREE.AnimationMixer(new THREE.Object3D())
  mixer.clipAction(new THREE.AnimationClip('dance', 1, tracks)).play()
  return mixer
})
function dance(/* animation */) {
  for (const mixer of dancers) mixer.update(0.01)
}

const plots = times(kind === 'invalidated' ? 40 : 0, (_, index) => {
  const defines = Object.fromEntries(times(2500, (_, at) => [`SETTING_${at}`, 1]))
  return place(
    new THREE.Mesh(shape, new THREE.ShaderMaterial({ name: `plot ${index % 2}`, defines })),
  )
})
function updatePlots() {
  for (const plot of plots) plot.material.needsUpdate = true /* invalidated */
}

const gauge = kind === 'remade' && place(new THREE.Mesh(shape, material))
function updateGauge(frame) {
  gauge.geometry.dispose()
  gauge.geometry = new THREE.TorusGeometry(1, 0.1, 200, 500, frame) /* remade */
  gauge.geometry.setDrawRange(0, 300)
}

const CRATES = 8000
if (kind === 'unbatched') times(CRATES, () => place(new THREE.Mesh(shape, material)))
// A software renderer draws each instance by itself, so only merging saves its work for each draw.
if (kind === 'batched') {
  const moved = () => shape.clone().translate(...new THREE.Vector3().randomDirection().toArray())
  scene.add(new THREE.Mesh(mergeGeometries(times(CRATES, moved)), material))
}

const update = updateWith({
  animation: dance,
  invalidated: updatePlots,
  remade: updateGauge,
  'more-draws': () => times(8, () => place(new THREE.Mesh(shape, material))),
})

function openViewer() {
  const renderer = new THREE.WebGLRenderer() /* abandoned */
  renderer.setSize(128, 128)
  function animate(/* matrices */) {
    update()
    renderer.render(scene, camera)
  }
  renderer.setAnimationLoop(animate)
  return renderer.domElement
}
openViewers(openViewer)
