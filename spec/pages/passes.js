// Raw WebGL with nothing named, as a hand-written demo has it.
/* exported createRaw */
window.createRaw = function createRaw(type = 'webgl2') {
  const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 32 })
  canvas.style.width = '16px'
  document.body.append(canvas)
  const gl = canvas.getContext(type, { antialias: false })
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW)
  gl.enableVertexAttribArray(0)
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)

  function program(declarations = '', value = '1.', { detaches } = {}) {
    const made = gl.createProgram()
    const shaders = [
      [
        gl.FRAGMENT_SHADER,
        `precision highp float; ${declarations}\nvoid main() { gl_FragColor = vec4(${value}); }`,
      ],
      [gl.VERTEX_SHADER, 'attribute vec2 p; void main() { gl_Position = vec4(p, 0., 1.); }'],
    ].map(([stage, source]) => {
      const shader = gl.createShader(stage)
      gl.shaderSource(shader, source)
      gl.compileShader(shader)
      gl.attachShader(made, shader)
      return shader
    })
    gl.linkProgram(made)
    if (detaches) for (const shader of shaders) gl.detachShader(made, shader)
    return made
  }

  function target(size, { depth } = {}) {
    const texture = gl.createTexture()
    gl.bindTexture(gl.TEXTURE_2D, texture)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
    gl.bindTexture(gl.TEXTURE_2D, null)
    const framebuffer = gl.createFramebuffer()
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
    if (depth) {
      const buffer = gl.createRenderbuffer()
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer)
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, size, size)
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, buffer)
    }
    return { texture, framebuffer, size }
  }

  function pair(size) {
    const both = { read: target(size), write: target(size) }
    both.swap = () => ([both.read, both.write] = [both.write, both.read])
    return both
  }

  function blit(shader, to, from, { clears } = {}) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, to?.framebuffer ?? null)
    if (clears) gl.clear(gl.COLOR_BUFFER_BIT)
    gl.viewport(0, 0, to?.size ?? 32, to?.size ?? 32)
    gl.useProgram(shader)
    gl.bindTexture(gl.TEXTURE_2D, from?.texture ?? null)
    gl.drawArrays(gl.TRIANGLES, 0, 3)
  }

  function loop(step) {
    let frame = 0
    requestAnimationFrame(function tick() {
      step(frame++)
      requestAnimationFrame(tick)
    })
  }

  return { gl, program, target, pair, blit, loop }
}
