/** Programs and render targets, so that renderer.js can be about passes and scopes. */
window.createGlHelpers = (gl) => {
  function createProgram(sources) {
    const program = gl.createProgram()
    ;[gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, index) => {
      const shader = gl.createShader(type)
      const header = '#version 300 es\nprecision highp float;\nprecision highp sampler2D;\n'
      gl.shaderSource(shader, header + sources[index])
      gl.compileShader(shader)
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
        throw new Error(gl.getShaderInfoLog(shader))
      gl.attachShader(program, shader)
    })
    gl.linkProgram(program)

    const uniforms = Array.from(
      { length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) },
      (_, index) => {
        const { name, type } = gl.getActiveUniform(program, index)
        return { name, type, location: gl.getUniformLocation(program, name) }
      },
    )
    return function use(values) {
      gl.useProgram(program)
      let unit = 0
      for (const { name, type, location } of uniforms) {
        if (type === gl.SAMPLER_2D) {
          gl.activeTexture(gl.TEXTURE0 + unit)
          gl.bindTexture(gl.TEXTURE_2D, values[name])
          gl.uniform1i(location, unit++)
        } else if (type === gl.FLOAT) gl.uniform1f(location, values[name])
        else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, values[name])
        else gl.uniform1i(location, values[name])
      }
    }
  }

  function createTarget(width, height, formats) {
    const framebuffer = gl.createFramebuffer()
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
    const colours = []
    const textures = formats.map((format) => {
      const isDepth = format === gl.DEPTH_COMPONENT24
      const texture = gl.createTexture()
      gl.bindTexture(gl.TEXTURE_2D, texture)
      gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height)
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
        gl.texParameteri(
          gl.TEXTURE_2D,
          filter,
          formats.length > 1 || isDepth ? gl.NEAREST : gl.LINEAR,
        )
      }
      for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
        gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE)
      }
      const attachment = isDepth ? gl.DEPTH_ATTACHMENT : gl.COLOR_ATTACHMENT0 + colours.length
      if (!isDepth) colours.push(attachment)
      gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0)
      return texture
    })
    gl.drawBuffers(colours)
    return { framebuffer, width, height, textures }
  }

  function bind({ framebuffer, width, height }) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
    gl.viewport(0, 0, width, height)
  }

  return { createProgram, createTarget, bind }
}
