/* exported createMaterial */
const canvas = document.querySelector('canvas')
canvas.width = canvas.clientWidth * devicePixelRatio
canvas.height = canvas.clientHeight * devicePixelRatio
const gl = canvas.getContext('webgl2', { alpha: false, antialias: false })

/** Returns a function that draws strips with it. `place` sets `at`, and `shade` sets `colour`. */
function createMaterial(name, place, shade) {
  const program = gl.createProgram()
  const vertex = `out vec2 at;
    void main() {
      vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
      float strip = float(gl_InstanceID);
      ${place}
      gl_Position = vec4(at, 0, 1);
    }`
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, `in vec2 at; out vec4 colour; void main() { ${shade} }`],
  ]) {
    const shader = gl.createShader(type)
    const head = `#version 300 es\n#define SHADER_NAME ${name}\nprecision highp float;`
    gl.shaderSource(shader, `${head} uniform float time, detail;\n${source}`)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  const [timeAt, detailAt] = ['time', 'detail'].map((it) => gl.getUniformLocation(program, it))
  return (time, detail, { vertices = 4, strips = 1 } = {}) => {
    gl.useProgram(program)
    gl.uniform1f(timeAt, time)
    gl.uniform1f(detailAt, detail)
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, vertices, strips)
  }
}
