// What the WebGL pages for pictures share: targets, one way to draw, and a check of the page's own state.

/* global problems */

/** Left, bottom, right and top, in clip space. */
export const TOP_LEFT = [-1, 0, 0, 1]
export const LOWER_RIGHT = [0, -1, 1, 0]
export const WHOLE = [-1, -1, 1, 1]

const STATE =
  /_BINDING(_2D)?$|^(UN)?PACK_(ALIGNMENT|ROW_LENGTH|SKIP_\w+)$|^(VIEWPORT|CURRENT_PROGRAM|BLEND|(SCISSOR|DEPTH|STENCIL)_TEST|COLOR_(WRITEMASK|CLEAR_VALUE)|RASTERIZER_DISCARD|ACTIVE_TEXTURE|READ_BUFFER)$/

/** A loop whose frames are all alike notes here whatever differs from its first. */
self.problems = new Set()
self.checkedCalls = 0

export function createKit(canvas, type, attributes) {
  const gl = canvas.getContext(type, attributes)
  const isWebGL2 = type === 'webgl2'
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([0, 0, 1, 0, 0, 1, 1, 1]), gl.STATIC_DRAW)
  gl.enableVertexAttribArray(0)
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)

  /** `body` sets `result`, and may use `colour`, `uv` and `image`. */
  function program(
    name,
    body = 'result = colour;',
    { fragmentHead = '', output = 'vec4', feeds } = {},
  ) {
    const common = `${isWebGL2 ? '#version 300 es' : ''}\n#define SHADER_NAME ${name}\n`
    const sources = [
      `${common} ${isWebGL2 ? 'in vec2 corner; out' : 'attribute vec2 corner; varying'} vec2 uv;
      uniform vec4 box;
      void main() {
        uv = corner;
        gl_Position = vec4(mix(box.xy, box.zw, corner), .9 + corner.x / 100., 1);
      }`,
      `${common}${fragmentHead}
      precision highp float;
      ${isWebGL2 ? `in vec2 uv; layout(location = 0) out highp ${output} result;` : 'varying vec2 uv;'}
      ${isWebGL2 ? '#define texture2D texture' : '#define result gl_FragData[0]'}
      uniform vec4 colour;
      uniform sampler2D image;
      void main() { ${body} }`,
    ]
    const made = gl.createProgram()
    sources.forEach((source, index) => {
      const shader = gl.createShader([gl.VERTEX_SHADER, gl.FRAGMENT_SHADER][index])
      gl.shaderSource(shader, source)
      gl.compileShader(shader)
      gl.attachShader(made, shader)
    })
    if (feeds) gl.transformFeedbackVaryings(made, ['uv'], gl.SEPARATE_ATTRIBS)
    gl.linkProgram(made)
    if (!gl.getProgramParameter(made, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(made))
    return made
  }

  function texture([width, height], format, type) {
    const made = gl.createTexture()
    gl.bindTexture(gl.TEXTURE_2D, made)
    if (isWebGL2) gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height)
    else gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, format, type, null)
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE)
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST)
    gl.bindTexture(gl.TEXTURE_2D, null)
    return made
  }

  function renderbuffer(size, format, samples) {
    const made = gl.createRenderbuffer()
    gl.bindRenderbuffer(gl.RENDERBUFFER, made)
    if (samples) gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, ...size)
    else gl.renderbufferStorage(gl.RENDERBUFFER, format, ...size)
    return made
  }

  /** `attachments` is by attachment point. Returns what binds it. */
  function target(name, size, attachments = {}) {
    const framebuffer = Object.assign(gl.createFramebuffer(), { __SPECTOR_Metadata: { name } })
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
    for (const [point, object] of Object.entries(attachments)) {
      if (object instanceof WebGLTexture)
        gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, object, 0)
      else gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, object)
    }
    return () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
      gl.viewport(0, 0, ...size)
    }
  }

  const names = Object.keys(Object.getPrototypeOf(gl)).filter(
    (name) => STATE.test(name) && !/^UNIFORM_BLOCK|^VERTEX_ATTRIB/.test(name),
  )
  const readState = () => names.map((name) => gl.getParameter(gl[name]))
  const isSame = (a, b) => a === b || (a?.length > 0 && String(a) === String(b))

  /** Pictures are taken just ahead of such calls. Asking is slow, so a test says when to. */
  function checked(call) {
    if (!self.isChecking) return call()
    self.checkedCalls = self.checkedCalls + 1
    const before = readState()
    call()
    readState().forEach(
      (value, index) => isSame(value, before[index]) || problems.add(names[index]),
    )
  }

  function draw(drawn, box, colour = [1, 1, 1, 1]) {
    gl.useProgram(drawn)
    gl.uniform4fv(gl.getUniformLocation(drawn, 'box'), box)
    gl.uniform4fv(gl.getUniformLocation(drawn, 'colour'), colour)
    checked(() => gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4))
  }

  const clear = () =>
    checked(() => gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT))

  function useCanvas() {
    gl.bindFramebuffer(gl.FRAMEBUFFER, null)
    gl.viewport(0, 0, canvas.width, canvas.height)
  }

  /** Each frame makes one error of its own, and must find just that at its end. */
  function loop(frame) {
    self.drawnFrames = 0
    requestAnimationFrame(function next() {
      requestAnimationFrame(next)
      gl.lineWidth(-1)
      frame(self.drawnFrames++)
      const errors = [gl.getError(), gl.getError()]
      if (errors[0] !== gl.INVALID_VALUE || errors[1]) problems.add(`errors ${errors}`)
    })
  }

  return { gl, program, texture, renderbuffer, target, draw, clear, useCanvas, loop }
}
