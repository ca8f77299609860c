/** A healthy draw, and one for each way to fail that `faults` names. For pages and workers. */
self.drawWithFaults = (faults, type = 'webgl2') => {
  const { gl, draw } = self.createWorkload(type, 4)
  function material(name, body = 'vec4(1)') {
    const program = gl.createProgram()
    for (const [stage, source] of [
      [gl.VERTEX_SHADER, 'attribute vec2 p; void main() { gl_Position = vec4(p, 0, 1); }'],
      [gl.FRAGMENT_SHADER, `uniform sampler2D map; void main() { gl_FragColor = ${body}; }`],
    ]) {
      const shader = gl.createShader(stage)
      gl.shaderSource(shader, `#define SHADER_NAME ${name}\n${source}`)
      gl.compileShader(shader)
      gl.attachShader(program, shader)
    }
    gl.linkProgram(program)
    return () => gl.useProgram(program)
  }
  const [scene, shadow, ribbon] = ['scene', 'shadow', 'ribbon'].map((name) => material(name))
  const blur = material('blur', 'texture2D(map, vec2(0))')
  const [empty, target, texture] = [
    gl.createFramebuffer(),
    gl.createFramebuffer(),
    gl.createTexture(),
  ]
  gl.bindTexture(gl.TEXTURE_2D, texture)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
  gl.bindFramebuffer(gl.FRAMEBUFFER, target)
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)

  const FAULTS = {
    noAttachment() {
      gl.bindFramebuffer(gl.FRAMEBUFFER, empty)
      shadow()
      for (let times = 2; times--;) gl.drawArrays(gl.TRIANGLES, 0, 3) // no attachment
    },
    feedbackNowAndThen(frame) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, frame % 5 === 0 ? target : null)
      blur()
      gl.drawArrays(gl.TRIANGLES, 0, 3) // feedback
    },
    badMode() {
      gl.bindFramebuffer(gl.FRAMEBUFFER, null)
      ribbon()
      gl.drawArrays(99, 0, 3)
    },
    /** It is no draw, so it must not be put down to the next. */
    badState: () => gl.lineWidth(-1),
  }
  self.gl = gl
  self.inFrames(Infinity, (frame) => {
    for (const name of faults) FAULTS[name](frame)
    gl.bindFramebuffer(gl.FRAMEBUFFER, null)
    scene()
    draw()
  })
}
