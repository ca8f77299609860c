import { Box, Camera, Mesh, Plane, Program, Renderer, Sphere, Transform } from 'ogl'

const renderer = new Renderer({ canvas: document.querySelector('canvas'), width: 320, height: 180 })
const { gl } = renderer
const camera = new Camera(gl, { aspect: 16 / 9 })
camera.position.z = 5
const scene = new Transform()

const vertex = /* glsl */ `
  attribute vec3 position;
  attribute vec2 uv;
  uniform mat4 modelViewMatrix, projectionMatrix;
  varying vec2 vUv;
  void main() {
    vUv = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }
`

function add(geometry, fragment, uniforms, x, z) {
  const mesh = new Mesh(gl, { geometry, program: new Program(gl, { vertex, fragment, uniforms }) })
  mesh.position.set(x, 0, z)
  mesh.setParent(scene)
  return mesh
}

const crate = /* glsl */ `
  precision highp float;
  uniform vec3 uColor;
  varying vec2 vUv;
  void main() {
    gl_FragColor = vec4(uColor * (0.5 + 0.5 * vUv.y), 1.0);
  }
`
const marble = /* glsl */ `
  precision highp float;
  uniform float uVeins;
  varying vec2 vUv;
  void main() {
    float vein = vUv.x;
    for (int i = 0; i < 150; i++) vein = sin(vein * uVeins + vUv.y);
    gl_FragColor = vec4(vec3(vein), 1.0);
  }
`
const ball = /* glsl */ `
  precision highp float;
  uniform float uStripes;
  varying vec2 vUv;
  void main() {
    gl_FragColor = vec4(vec3(step(0.5, fract(vUv.y * uStripes))), 1.0);
  }
`

const box = add(new Box(gl), crate, { uColor: { value: [0.8, 0.5, 0.2] } }, -2, 0)
add(new Plane(gl, { width: 9, height: 5 }), marble, { uVeins: { value: 2.3 } }, 0, -1)
add(new Sphere(gl), ball, { uStripes: { value: 6 } }, 2, 0)

requestAnimationFrame(function update() {
  requestAnimationFrame(update)
  box.rotation.y += 0.02
  renderer.render({ scene, camera })
})
