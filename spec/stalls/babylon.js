import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js'
import { Engine } from '@babylonjs/core/Engines/engine.js'
import { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js'
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js'
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js'
import { CreatePlane } from '@babylonjs/core/Meshes/Builders/planeBuilder.js'
import { Scene } from '@babylonjs/core/scene.js'
import { frameWith, isPlanting, longStatements, timed } from './plant.js'

const canvas = document.querySelector('canvas')
canvas.style = 'width: 96px; height: 96px'
const engine = new Engine(canvas, true)
const scene = new Scene(engine)
new FreeCamera('camera', new Vector3(0, 0, -1.1), scene)

function addPlane(name, body) {
  const vertexSource = `attribute vec3 position; uniform mat4 worldViewProjection;
    void main() { gl_Position = worldViewProjection * vec4(position, 1); }`
  const fragmentSource = `uniform int steps; void main() { float x = gl_FragCoord.x; ${body} gl_FragColor = vec4(x); }`
  const options = { attributes: ['position'], uniforms: ['worldViewProjection', 'steps'] }
  const material = new ShaderMaterial(name, scene, { vertexSource, fragmentSource }, options) // compile gpu-spike
  CreatePlane('plane', {}, scene).material = material
  return material
}
const sea = addPlane('Sea', 'for (int i = 0; i < steps; i++) x = sin(x);').setInt('steps', 1)

function draw() {
  scene.render()
}

const pixels = new Uint8Array(
  isPlanting('upload') || isPlanting('blocking-call') ? 4096 * 8192 * 4 : 0,
)
const picture =
  isPlanting('blocking-call') && RawTexture.CreateRGBATexture(pixels, 4096, 8192, scene, false)

const drawFrame = frameWith(
  {
    compile() {
      addPlane('BossArmor', `if (x < 0.) { ${longStatements(800)} }`)
      // Babylon.js may finish a material's set-up in a later frame, so there is no stopwatch.
      draw()
      return true
    },
    upload: () =>
      timed(() => {
        RawTexture.CreateRGBATexture(pixels, 4096, 8192, scene, false).name = 'terrain' // upload
      }),
    'blocking-call': () =>
      timed(() => {
        picture.readPixels(0, 0, pixels) // blocking-call
      }),
    resize: () =>
      timed(() => {
        for (const size of [4096, 96]) engine.setSize(size, size) // resize
      }),
    'gpu-spike'() {
      sea.setInt('steps', 6000)
      draw()
      sea.setInt('steps', 1)
      return true
    },
  },
  draw,
)
engine.runRenderLoop(drawFrame)
