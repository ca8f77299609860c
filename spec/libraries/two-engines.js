// A three.js scene with a PixiJS overlay on the same context. With `?once`, it is drawn one time.
import { Container, Graphics, WebGLRenderer as PixiRenderer } from 'pixi.js'
import * as THREE from 'three'

const canvas = document.querySelector('canvas')
const renderer = new THREE.WebGLRenderer({ canvas, stencil: true })
renderer.setSize(160, 90)
const camera = new THREE.PerspectiveCamera(45, 16 / 9)
camera.position.z = 5
const scene = new THREE.Scene()
for (const [name, radius] of Object.entries({ moon: 0.1, planet: 2.5, probe: 0.05 })) {
  const material = new THREE.MeshPhysicalMaterial({ name })
  const segments = Math.ceil(radius * 60)
  scene.add(new THREE.Mesh(new THREE.SphereGeometry(radius, segments, segments), material))
}

const overlay = new PixiRenderer()
await overlay.init({
  context: renderer.getContext(),
  width: 160,
  height: 90,
  clearBeforeRender: false,
})
const stage = new Container()
const gauge = stage.addChild(new Container({ label: 'gauge' }))
gauge.addChild(new Graphics().rect(4, 4, 30, 6).fill('white'))

const overlayFrom = Number(new URLSearchParams(location.search).get('overlayFrom'))
let frame = 0
function draw() {
  renderer.resetState()
  renderer.render(scene, camera)
  if (frame++ < overlayFrom) return
  overlay.resetState()
  overlay.render({ container: stage })
}
if (location.search.includes('once')) draw()
else renderer.setAnimationLoop(draw)
