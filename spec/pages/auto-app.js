// An app that knows nothing of the profiler, with faults that a test can switch on.

/** Draws in every animation frame from now on. */
window.startApp = (id, type = 'webgl2', size = 32) => {
  const canvas = Object.assign(document.createElement('canvas'), { id, width: size, height: size })
  const gl = document.body.appendChild(canvas).getContext(type, { antialias: false })
  const program = gl.createProgram()
  for (const [stage, source] of [
    [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 8.; }'],
    [gl.FRAGMENT_SHADER, 'void main() { gl_FragColor = vec4(1, 0, 0, 1); }'],
  ]) {
    const shader = gl.createShader(stage)
    gl.shaderSource(shader, `#define SHADER_NAME ${id}Dot\n${source}`)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  gl.useProgram(program)

  function upload(side) {
    const texture = gl.createTexture()
    const { TEXTURE_2D, RGBA, UNSIGNED_BYTE } = gl
    const pixels = new Uint8Array(side * side * 4)
    gl.bindTexture(TEXTURE_2D, texture)
    gl.texImage2D(TEXTURE_2D, 0, RGBA, side, side, 0, RGBA, UNSIGNED_BYTE, pixels)
    return texture
  }
  const app = {
    gl,
    frames: 0,
    leaked: null,
    stallMs: 0,
    draw: () => gl.drawArrays(gl.POINTS, 0, 1),
  }
  app.render = () => (app.draw(), app.draw())
  requestAnimationFrame(function tick() {
    if (app.isOver) return canvas.remove()
    requestAnimationFrame(tick)
    app.frames++
    app.leaked?.push(upload(16))
    for (const endMs = performance.now() + app.stallMs; performance.now() < endMs;) {
      gl.deleteTexture(upload(1024))
    }
    app.stallMs = 0
    app.render()
  })
  return app
}
