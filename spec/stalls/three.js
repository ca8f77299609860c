import * as THREE from 'three'
import { drain, frameWith, isPlanting, longStatements, timed } from './plant.js'

const renderer = new THREE.WebGLRenderer({
  canvas: document.querySelector('canvas'),
  antialias: true,
})
renderer.setSize(96, 96)
const scene = new THREE.Scene()
const camera = new THREE.PerspectiveCamera()
camera.position.z = 1

function addPlane(name, body, uniforms = {}) {
  const fragmentShader = `uniform int steps; uniform sampler2D map;
    void main() { float x = gl_FragCoord.x; ${body} gl_FragColor = vec4(x); }`
  const material = new THREE.ShaderMaterial({ name, fragmentShader, uniforms, depthTest: false }) // compile gpu-spike
  scene.add(new THREE.Mesh(new THREE.PlaneGeometry(), material))
}
const steps = { value: 1 }
const map = { value: null }
addPlane('Sea', 'x += texture2D(map, vec2(0)).r; for (int i = 0; i < steps; i++) x = sin(x);', {
  steps,
  map,
})

function draw() {
  renderer.render(scene, camera)
}

const pixels = new Uint8Array(
  isPlanting('upload') || isPlanting('blocking-call') ? 4096 * 8192 * 4 : 0,
)
const target = new THREE.WebGLRenderTarget(4096, 8192, { depthBuffer: false })
if (isPlanting('blocking-call')) renderer.initRenderTarget(target)

const drawFrame = frameWith(
  {
    compile() {
      addPlane('BossArmor', `if (x < 0.) { ${longStatements(800)} }`)
      timed(() => (draw(), drain(renderer.getContext())))
      return true
    },
    upload() {
      map.value = new THREE.DataTexture(pixels, 4096, 8192) // upload
      Object.assign(map.value, { name: 'terrain', needsUpdate: true })
      timed(draw)
      return true
    },
    'blocking-call': () =>
      timed(() => {
        renderer.readRenderTargetPixels(target, 0, 0, 4096, 8192, pixels) // blocking-call
      }),
    resize: () =>
      timed(() => {
        for (const size of [4096, 96]) renderer.setSize(size, size, false) // resize
      }),
    'gpu-spike'() {
      steps.value = 6000
      draw()
      steps.value = 1
      return true
    },
  },
  draw,
)
renderer.setAnimationLoop(drawFrame)
