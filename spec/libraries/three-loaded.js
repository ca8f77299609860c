// A loaded model and two meshes, under a pass of several steps.
import * as THREE from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js'
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js'
import { RenderPixelatedPass } from 'three/addons/postprocessing/RenderPixelatedPass.js'
import kiteUrl from './assets/kite.gltf'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setSize(240, 135)
const scene = new THREE.Scene()
const camera = new THREE.PerspectiveCamera(50, 16 / 9).translateZ(5)
for (const name of ['crate', 'barrel'])
  scene.add(Object.assign(new THREE.Mesh(new THREE.BoxGeometry()), { name }))

async function addKite() {
  await Promise.resolve()
  const { scene: kite } = await new GLTFLoader().loadAsync(kiteUrl)
  scene.add(kite)
}
await addKite()

const composer = new EffectComposer(renderer)
composer.addPass(new RenderPixelatedPass(2, scene, camera))
composer.addPass(new OutputPass())
renderer.setAnimationLoop(() => composer.render())
