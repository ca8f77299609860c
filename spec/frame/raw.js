import { openViewers, updateWith } from './plant.js'

const SHADERS = [
  'void main() { gl_Position = vec4(gl_VertexID & 1, (gl_VertexID >> 1) & 1, 0, 2); }',
  'out vec4 color; void main() { color = vec4(sin(gl_FragCoord.xyz), 1); }',
]
let decals = 1
const update = updateWith({ 'more-draws': () => (decals += 5) })

function openViewer() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 128, height: 128 })
  const gl = canvas.getContext('webgl2') /* abandoned */
  const program = gl.createProgram()
  SHADERS.forEach((text, index) => {
    const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)
    gl.shaderSource(
      shader,
      `#version 300 es\n#define SHADER_NAME Decal\nprecision highp float;\n${text}`,
    )
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  })
  gl.linkProgram(program)
  gl.useProgram(program)
  requestAnimationFrame(function tick() {
    update()
    for (let decal = 0; decal < decals; decal++) gl.drawArrays(gl.TRIANGLES, 0, 3) /* more-draws */
    requestAnimationFrame(tick)
  })
  return canvas
}
openViewers(openViewer)
