// Two materials, of which the heavy one is hidden behind the other. It runs in a page or a worker.

self.drawLayers = (canvas, { turns = 40, isStill = false } = {}) => {
  const gl = canvas.getContext('webgl2', { antialias: false })
  function material(name, body) {
    const program = gl.createProgram()
    const sources = {
      [gl.VERTEX_SHADER]:
        'void main() { gl_Position = vec4(gl_VertexID & 2, gl_VertexID & 1, 0, 1) * vec4(2, 4, 1, 1) - vec4(1, 1, 0, 0); }',
      [gl.FRAGMENT_SHADER]: `precision highp float; uniform float time; out vec4 colour;\nvoid main() { vec2 z = gl_FragCoord.xy / 99. + time; ${body} }`,
    }
    for (const [stage, source] of Object.entries(sources)) {
      const shader = gl.createShader(Number(stage))
      gl.shaderSource(shader, `#version 300 es\n#define SHADER_NAME ${name}\n${source}`)
      gl.compileShader(shader)
      gl.attachShader(program, shader)
    }
    gl.linkProgram(program)
    return { program, time: gl.getUniformLocation(program, 'time') }
  }
  const materials = [
    material(
      'Clouds',
      `for (int i = 0; i < ${turns}; i++) z = sin(z.yx * 1.1) + .3 * z; colour = vec4(z, 0, 1);`,
    ),
    material('Wall', 'colour = vec4(fract(z), .5, 1);'),
  ]
  const app = { gl, frames: 0, draw }
  function draw() {
    for (const { program, time } of materials) {
      gl.useProgram(program)
      gl.uniform1f(time, app.frames / 50)
      gl.drawArrays(gl.TRIANGLES, 0, 3)
    }
    app.frames++
    if (!isStill) requestAnimationFrame(draw)
  }
  requestAnimationFrame(draw)
  return app
}

if (!self.document) self.onmessage = ({ data }) => self.drawLayers(data)
