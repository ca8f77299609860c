// Three effects swap the composer's buffers, so each pass has the other one in the next frame.
import * as THREE from 'three'
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js'
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js'
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js'
import { ShaderPass } from 'three/addons/postprocessing/ShaderPass.js'
import { VignetteShader } from 'three/addons/shaders/VignetteShader.js'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setSize(240, 135)
const scene = new THREE.Scene()
scene.add(new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshNormalMaterial()))
const camera = new THREE.PerspectiveCamera(50, 16 / 9)
camera.position.z = 5

const smear = {
  uniforms: { tDiffuse: { value: null }, uSmear: { value: 0.001 } },
  vertexShader: VignetteShader.vertexShader,
  fragmentShader: `
    uniform sampler2D tDiffuse;
    uniform float uSmear;
    varying vec2 vUv;
    void main() {
      vec4 sum = vec4(0.0);
      for (int tap = 0; tap < 60; tap++) sum += texture2D(tDiffuse, vUv + uSmear * float(tap));
      gl_FragColor = sum / 60.0;
    }`,
}

const ownTarget = location.search.includes('own')
  ? new THREE.WebGLRenderTarget(240, 135)
  : undefined
const composer = new EffectComposer(renderer, ownTarget)
composer.addPass(new RenderPass(scene, camera))
composer.addPass(new ShaderPass(smear))
composer.addPass(new ShaderPass(VignetteShader))
composer.addPass(new OutputPass())
renderer.setAnimationLoop(() => composer.render())
