/* exported createMaterial */
const gl = document.querySelector('canvas').getContext('webgl2', { antialias: false })

const VERTEX = `out vec2 at; uniform float size, time;
  void main() {
    at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2. - 1.;
    gl_Position = vec4(at * size + (1. - size) * vec2(cos(time), sin(time)), 0, 1);
  }`

/** Returns a function that draws a square with it. `body` works on `x`, a shade from 0 to 1. */
function createMaterial(name, size, body) {
  const program = gl.createProgram()
  const fragment = `in vec2 at; out vec4 colour;
    void main() { float x = length(at); ${body} colour = vec4(x, x * .5, 1. - x, 1); }`
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type)
    gl.shaderSource(
      shader,
      `#version 300 es\n#define SHADER_NAME ${name}\nprecision highp float;\n${source}`,
    )
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  const [sizeAt, timeAt] = ['size', 'time'].map((uniform) =>
    gl.getUniformLocation(program, uniform),
  )
  return (time) => {
    gl.useProgram(program)
    gl.uniform1f(sizeAt, size)
    gl.uniform1f(timeAt, time)
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4)
  }
}
