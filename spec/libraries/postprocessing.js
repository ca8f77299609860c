import {
  BloomEffect,
  Effect,
  EffectComposer,
  EffectPass,
  NoiseEffect,
  RenderPass,
  SepiaEffect,
  VignetteEffect,
} from 'postprocessing'
import * as THREE from 'three'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setSize(240, 135)
renderer.shadowMap.enabled = true
const scene = new THREE.Scene()
const box = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial())
const light = new THREE.DirectionalLight()
light.shadow.mapSize.set(32, 32)
box.castShadow = light.castShadow = true
scene.add(box, light)
const camera = new THREE.PerspectiveCamera(50, 16 / 9)
camera.position.z = 5

const smear = new Effect(
  'SmearEffect',
  `void mainImage(const in vec4 inputColor, const in vec2 uv, out vec4 outputColor) {
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 120; tap++) sum += texture2D(inputBuffer, uv + 0.001 * float(tap));
    outputColor = sum / 120.0;
  }`,
)

const composer = new EffectComposer(renderer)
composer.addPass(new RenderPass(scene, camera))
composer.addPass(new EffectPass(camera, new BloomEffect({ levels: 3 }), new SepiaEffect()))
composer.addPass(new EffectPass(camera, smear))
composer.addPass(new EffectPass(camera, new VignetteEffect(), new NoiseEffect()))
renderer.setAnimationLoop(() => composer.render())
Object.assign(window, { composer, gl: renderer.getContext() })
