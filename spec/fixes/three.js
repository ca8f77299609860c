// A courtyard in three.js: a turning knot and its shadow, a wall, a badge and a rolling ball.
import * as THREE from 'three'
import { AfterimagePass } from 'three/addons/postprocessing/AfterimagePass.js'
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js'
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js'
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js'
import { RenderPixelatedPass } from 'three/addons/postprocessing/RenderPixelatedPass.js'
import {
  canvas,
  detail,
  drainOf,
  has,
  HEIGHT,
  isFaulty,
  isFixed,
  pixelRatio,
  run,
  sizeFor,
  waves,
  WIDTH,
} from './plant.js'

const renderer = new THREE.WebGLRenderer({ canvas, antialias: isFaulty('antialiasing') })
renderer.setPixelRatio(pixelRatio)
renderer.setSize(WIDTH, HEIGHT)
renderer.shadowMap.enabled = true
const scene = Object.assign(new THREE.Scene(), {
  name: 'courtyard',
  background: new THREE.Color('skyblue'),
})
const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.1, 50)
camera.position.set(0, 1.5, 6)

const sun = Object.assign(new THREE.DirectionalLight('white', 2), { name: 'sun', castShadow: true })
sun.position.set(2, 6, 3)
sun.shadow.mapSize.setScalar(sizeFor('target-size', 2048, has('unchanged-pass') ? 2048 : 256))
scene.add(sun, new THREE.AmbientLight('white', 1))

const lambert = (name, color) => new THREE.MeshLambertMaterial({ name, color })
function add(geometry, material, position, more) {
  const mesh = Object.assign(new THREE.Mesh(geometry, material), { name: material.name }, more)
  mesh.position.set(...position)
  scene.add(mesh)
  return mesh
}
const texture = (name, side, more) =>
  Object.assign(
    new THREE.DataTexture(detail(side), side, side),
    { name, magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter, needsUpdate: true },
    more,
  )
const show = (name, map, x, y = 3.2) =>
  add(new THREE.PlaneGeometry(1.8, 1.8), new THREE.MeshBasicMaterial({ name, map }), [x, y, 0])

const isKnotStill = has('unchanged-pass') || has('moving-caster')
const knot = add(
  new THREE.TorusKnotGeometry(0.5, 0.17, 64, 8),
  lambert('Knot', 'gold'),
  [0, 1.1, 0],
  { castShadow: true },
)
const ball = add(new THREE.SphereGeometry(0.15, 12, 8), lambert('Ball', 'red'), [0, 0.3, 2], {
  castShadow: has('moving-caster'),
})
add(new THREE.PlaneGeometry(2, 2), lambert('Wall', 'sienna'), [-2.5, 1, 1])
const mipmapped = { generateMipmaps: true, minFilter: THREE.LinearMipmapLinearFilter }
show('Badge', texture('badge', sizeFor('oversized-texture', 2048, 128), mipmapped), 3.5)
add(new THREE.PlaneGeometry(7, 5).rotateX(-Math.PI / 2), lambert('Floor', 'tan'), [0, 0, 0], {
  receiveShadow: true,
})

/** What a case does before the scene is drawn. */
const steps = []
let render = () => renderer.render(scene, camera)
function compose(...passes) {
  const composer = new EffectComposer(renderer)
  for (const pass of [...passes, new OutputPass()]) composer.addPass(pass)
  render = () => composer.render(1 / 60)
}
function renderTo(target, content, view) {
  renderer.setRenderTarget(target)
  renderer.render(content, view)
  renderer.setRenderTarget(null)
}
function target(name, width, height) {
  const made = new THREE.WebGLRenderTarget(width, height)
  made.texture.name = name
  return made
}

if (has('unused-pass')) {
  const mainPass = Object.assign(new RenderPass(scene, camera), { name: 'main scene' })
  if (has('twice')) {
    compose(mainPass)
    if (!has('fixed')) steps.push(() => renderer.render(scene, camera))
  } else {
    // RenderPixelatedPass draws the scene itself.
    compose(mainPass, new RenderPixelatedPass(4, scene, camera))
    if (has('fixed')) mainPass.enabled = false
  }
}
if (isFixed('unchanged-pass')) Object.assign(sun.shadow, { autoUpdate: false, needsUpdate: true })
if (has('unchanged-upload')) {
  const { map } = show('Poster', texture('poster', 2048), 0).material
  if (!has('fixed')) steps.push(() => (map.needsUpdate = true))
}
if (has('hidden-draws') || has('blinking')) {
  const statue = add(
    new THREE.TorusKnotGeometry(0.3, 0.1, 240, 24),
    lambert('Statue', 'teal'),
    [-3, 1, 0],
  )
  if (has('fixed')) statue.visible = false
  if (has('blinking')) steps.push((frame) => (statue.position.x = frame % 4 === 3 ? 2 : -3))
}
if (has('offscreen-draws')) {
  const [geometry, material] = [new THREE.SphereGeometry(0.3, 48, 32), lambert('Rock', 'gray')]
  for (let at = 0; at < 12; at++)
    add(geometry, material, [2 + at * 4.5, 0.3, 0], { frustumCulled: has('fixed') })
}
if (has('draw-order')) {
  const material = new THREE.ShaderMaterial({
    name: 'Hills',
    vertexShader: `varying vec2 vUv;
      void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }`,
    fragmentShader: `varying vec2 vUv; void main() { ${waves(24, '1.')} gl_FragColor = vec4(tint, 1); }`,
  })
  for (let at = 0; at < 4; at++)
    add(new THREE.PlaneGeometry(12, 5), material, [at * 0.6, 2.5 + at * 0.3, -3 - at * 0.1], {
      renderOrder: has('fixed') ? 0 : 4 - at,
    })
}
if (has('back-faces')) {
  const side = has('fixed') ? THREE.FrontSide : THREE.DoubleSide
  const material = new THREE.MeshPhysicalMaterial({
    name: 'Hull',
    color: 'teal',
    clearcoat: 1,
    side,
  })
  add(new THREE.BoxGeometry(9, 4, 1).rotateY(Math.PI), material, [0, 2, -3])
}
if (has('probe')) {
  const probe = new THREE.CubeCamera(0.1, 50, new THREE.WebGLCubeRenderTarget(128))
  probe.position.set(2, 1, 1)
  const material = new THREE.MeshBasicMaterial({
    name: 'Chrome',
    envMap: probe.renderTarget.texture,
  })
  const chrome = add(new THREE.SphereGeometry(0.5, 16, 12), material, probe.position.toArray())
  steps.push(() => {
    chrome.visible = false
    probe.update(renderer, scene)
    chrome.visible = true
  })
}
if (isFaulty('unused-resource')) renderer.initTexture((window.atlas = texture('spare atlas', 2048)))
if (has('antialiasing')) compose(new RenderPass(scene, camera))
if (has('picking')) {
  const ids = target('ids', WIDTH / 2, HEIGHT / 2)
  const proxy = new THREE.Mesh(
    knot.geometry,
    new THREE.MeshBasicMaterial({ name: 'Id', color: 'red' }),
  )
  const pickable = new THREE.Scene().add(proxy)
  steps.push((frame) => {
    proxy.position.copy(knot.position)
    proxy.rotation.copy(knot.rotation)
    renderTo(ids, pickable, camera)
    if (frame % 7 !== 0) return
    void renderer
      .readRenderTargetPixelsAsync(ids, 120, 60, 1, 1, new Uint8Array(4))
      .then((pixel) => (document.title = pixel.join()))
  })
}
if (has('feedback')) compose(new RenderPass(scene, camera), new AfterimagePass(0.9))
if (has('turns')) {
  const studio = new THREE.Scene().add(
    new THREE.Mesh(knot.geometry, new THREE.MeshNormalMaterial({ name: 'Guest' })),
  )
  const view = new THREE.PerspectiveCamera(50).translateZ(2.5)
  const monitors = [target('left monitor', 128, 128), target('right monitor', 128, 128)]
  monitors.forEach(({ texture }, at) => show(texture.name, texture, at * 2 - 1))
  steps.push((frame, time) => {
    studio.rotation.x = time
    renderTo(monitors[frame % 2], studio, view)
  })
}

void run((frame, time) => {
  ball.position.x = Math.sin(time) * 1.2
  knot.rotation.y = isKnotStill ? 0 : time
  for (const step of steps) step(frame, time)
  render()
}, drainOf(renderer.getContext()))
