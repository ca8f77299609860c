// A courtyard in Babylon.js: a turning knot and its shadow, a wall, a badge and a rolling ball.
import { Engine } from '@babylonjs/core/Engines/engine.js'
import { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js'
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js'
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js'
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js'
import { CreateTorusKnot } from '@babylonjs/core/Meshes/Builders/torusKnotBuilder.js'
import { FxaaPostProcess } from '@babylonjs/core/PostProcesses/fxaaPostProcess.js'
import { RenderingGroup } from '@babylonjs/core/Rendering/renderingGroup.js'
import * as BABYLON from '../libraries/common/babylon-classes.js'
import {
  canvas,
  detail,
  drainOf,
  has,
  isFaulty,
  isFixed,
  pixelRatio,
  run,
  sizeFor,
  waves,
} from './plant.js'

const engine = new Engine(canvas, isFaulty('antialiasing'))
engine.setHardwareScalingLevel(1 / pixelRatio)
const scene = new BABYLON.Scene(engine)
const camera = new BABYLON.FreeCamera('eye', new BABYLON.Vector3(0, 1.5, -6), scene)
camera.fov = 0.87
const sun = new BABYLON.DirectionalLight('sun', new BABYLON.Vector3(-2, -6, 3), scene)
sun.position.set(2, 6, -3)
sun.shadowFrustumSize = 8
const shadowSide = sizeFor('target-size', 1024, has('unchanged-pass') ? 768 : 256)
const shadows = new BABYLON.ShadowGenerator(shadowSide, sun)

function standard(name, color, more) {
  const material = Object.assign(new BABYLON.StandardMaterial(name, scene), more)
  material.diffuseColor.set(...color)
  return material
}
function add(mesh, material, position, more) {
  mesh.position.set(...position)
  return Object.assign(mesh, { material }, more)
}
const plane = (name, width, height = width) => BABYLON.CreatePlane(name, { width, height }, scene)
const torusKnot = (name, radius, radialSegments, tubularSegments) =>
  CreateTorusKnot(name, { radius, tube: radius / 3, radialSegments, tubularSegments }, scene)
const texture = (name, side, hasMips = false) =>
  Object.assign(BABYLON.RawTexture.CreateRGBATexture(detail(side), side, side, scene, hasMips), {
    name,
  })
const show = (name, emissiveTexture, x) =>
  add(plane(name, 1.8), standard(name, [0, 0, 0], { emissiveTexture, disableLighting: true }), [
    x,
    3.2,
    0,
  ])
function target(name, size, renderList) {
  const made = Object.assign(new RenderTargetTexture(name, size, scene), { renderList })
  scene.customRenderTargets.push(made)
  return made
}

const isKnotStill = has('unchanged-pass') || has('moving-caster')
const ball = add(
  CreateSphere('ball', { diameter: 0.3, segments: 6 }, scene),
  standard('Ball', [1, 0, 0]),
  [0, 0.3, -2],
)
const wall = add(plane('wall', 2), standard('Wall', [1, 0.5, 0.3]), [-2.5, 1, -1])
const knot = add(torusKnot('knot', 0.5, 64, 8), standard('Knot', [1, 0.8, 0]), [0, 1.1, 0])
show('Badge', texture('badge', sizeFor('oversized-texture', 2048, 128), true), 3.5)
const floor = add(
  CreateGround('floor', { width: 7, height: 5 }, scene),
  standard('Floor', [0.8, 0.7, 0.5]),
  [0, 0, 0],
  { receiveShadows: true },
)
shadows.addShadowCaster(knot)
if (has('moving-caster')) shadows.addShadowCaster(ball)

/** What a case does before the scene is drawn. */
const steps = []

if (has('unused-pass')) {
  target('reflection', 512, [ball, wall, knot, floor])
  if (has('fixed')) scene.customRenderTargets.pop()
}
if (isFixed('unchanged-pass'))
  shadows.getShadowMap().refreshRate = RenderTargetTexture.REFRESHRATE_RENDER_ONCE
if (has('unchanged-upload')) {
  const [poster, texels] = [texture('poster', 2048), detail(2048)]
  show('Poster', poster, 0)
  if (!has('fixed')) steps.push(() => poster.update(texels))
}
if (has('hidden-draws') || has('blinking')) {
  const statue = add(
    torusKnot('statue', 0.3, 400, 40),
    standard('Statue', [0, 0.7, 0.7]),
    [-3, 1, 0],
  )
  if (has('fixed')) statue.setEnabled(false)
  if (has('blinking')) steps.push((frame) => (statue.position.x = frame % 4 === 3 ? 2 : -3))
}
if (has('offscreen-draws')) {
  const material = standard('Rock', [0.5, 0.5, 0.5])
  for (let at = 0; at < 20; at++)
    add(
      CreateSphere(`rock ${at}`, { diameter: 0.6, segments: 24 }, scene),
      material,
      [2 + at * 4.5, 0.3, 0],
      { alwaysSelectAsActiveMesh: !has('fixed') },
    )
}
if (has('draw-order')) {
  const vertexSource = `attribute vec3 position; attribute vec2 uv; uniform mat4 worldViewProjection;
    varying vec2 vUv;
    void main() { vUv = uv; gl_Position = worldViewProjection * vec4(position, 1.); }`
  const fragmentSource = `varying vec2 vUv;
    void main() { ${waves(24, '1.')}
      gl_FragColor = vec4(tint, 1.);
    }`
  const options = { attributes: ['position', 'uv'], uniforms: ['worldViewProjection'] }
  const material = new ShaderMaterial('Hills', scene, { vertexSource, fragmentSource }, options)
  for (const at of [3, 2, 1, 0])
    add(plane(`hill ${at}`, 12, 5), material, [at * 0.6, 2.5 + at * 0.3, 3 + at * 0.1])
  if (has('fixed')) scene.setRenderingOrder(0, RenderingGroup.frontToBackSortCompare)
}
if (isFaulty('unused-resource')) texture('spare atlas', 2048)
if (has('antialiasing')) new FxaaPostProcess('fxaa', 1, camera)
if (has('picking')) {
  const ids = target('ids', 128, [ball, knot])
  steps.push((frame) => {
    if (frame % 7 === 1)
      void ids
        .readPixels(0, 0, null, true, false, 64, 56, 1, 1)
        .then((pixel) => (document.title = pixel.join()))
  })
}

await scene.whenReadyAsync()
await run(
  (frame, time) => {
    ball.position.x = Math.sin(time) * 1.2
    knot.rotation.y = isKnotStill ? 0 : time
    engine.beginFrame()
    for (const step of steps) step(frame)
    scene.render()
    engine.endFrame()
  },
  drainOf(canvas.getContext('webgl2')),
)
