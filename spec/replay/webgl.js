// A simulation with every kind of state that one WebGL frame can leave for the next.
import { canvas, loop, query } from './loop.js'

const isWebGL2 = !query.has('webgl1')
const gl = canvas.getContext(isWebGL2 ? 'webgl2' : 'webgl', {
  antialias: false,
  preserveDrawingBuffer: query.has('trails'),
})
for (const name of ['EXT_color_buffer_float', 'OES_texture_float', 'WEBGL_color_buffer_float'])
  gl.getExtension(name)
// As engines do, some methods are kept from before anyone could wrap them.
const arrays = gl.getExtension('OES_vertex_array_object')
const bindArray = arrays?.bindVertexArrayOES.bind(arrays) ?? gl.bindVertexArray.bind(gl)
const setUniform = query.has('kept') ? gl.uniform4fv.bind(gl) : (...args) => gl.uniform4fv(...args)

function program(name, body, vertexBody = '', feeds = false) {
  const head = `${isWebGL2 ? '#version 300 es' : ''}\n#define SHADER_NAME ${name}\nprecision highp float;`
  const [attribute, toFragment, varying] = isWebGL2
    ? ['in', 'out', 'in']
    : ['attribute', 'varying', 'varying']
  const sources = [
    `${head} ${attribute} vec2 at; ${toFragment} vec2 uv;
    void main() { uv = at * .5 + .5; gl_Position = vec4(at, 0, 1); ${vertexBody} }`,
    `${head} ${varying} vec2 uv; uniform sampler2D image; uniform vec4 tint[2];
    ${isWebGL2 ? 'out vec4 result;\n#define texture2D texture' : '\n#define result gl_FragColor'}
    void main() { vec4 old = texture2D(image, uv); ${body} }`,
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
  return Object.assign(made, { tint: gl.getUniformLocation(made, 'tint') })
}

function target(name, isFloat) {
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()]
  gl.bindTexture(gl.TEXTURE_2D, texture)
  const format = isFloat && isWebGL2 ? gl.RGBA32F : gl.RGBA
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    format,
    32,
    32,
    0,
    gl.RGBA,
    isFloat ? gl.FLOAT : gl.UNSIGNED_BYTE,
    null,
  )
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST)
  gl.bindFramebuffer(gl.FRAMEBUFFER, Object.assign(framebuffer, { __SPECTOR_Metadata: { name } }))
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
  return { texture, framebuffer }
}

function mesh(corners) {
  const [array, buffer] = [
    arrays?.createVertexArrayOES() ?? gl.createVertexArray(),
    gl.createBuffer(),
  ]
  bindArray(array)
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer)
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(corners), gl.DYNAMIC_DRAW)
  gl.enableVertexAttribArray(0)
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
  gl.bindBuffer(gl.ARRAY_BUFFER, null)
  return { array, buffer }
}

function draw(drawn, { array }, from, to) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, to?.framebuffer ?? null)
  gl.bindTexture(gl.TEXTURE_2D, from?.texture ?? null)
  gl.useProgram(drawn)
  bindArray(array)
  gl.drawArrays(gl.TRIANGLES, 0, 3)
}

const screen = mesh([-1, -1, 3, -1, -1, 3])
const fed = [mesh([-1, -1, 0, -1, -1, 0]), mesh([0, 0, 0, 0, 0, 0])]
const [a, b, history, backdrop, sprite] = [
  target('a', true),
  target('b', true),
  target('history'),
  target('backdrop'),
  target('sprite'),
]
const step = program('Step', 'result = fract(old * 1.3 + vec4(uv, .1, .2) + tint[0] + tint[1]);')
const show = program('Show', 'result = vec4(old.rgb * .3, .3);')
const paint = program('Paint', 'result = vec4(uv, 0, 1);')
const hidden = program('Hidden', 'result = vec4(1);', 'gl_Position.x += 9.;')
const mover =
  isWebGL2 && program('Mover', 'result = vec4(0, 0, .2, .2);', 'uv = sin(at.yx * 3. + 1.);', true)
const heap = new Uint8Array(1 << 16)
const label = new OffscreenCanvas(32, 32).getContext('2d')
const scratch = new Float32Array(8)

loop((frame) => {
  // The first step uses the uniforms that the last frame left.
  draw(step, screen, a, b)
  setUniform(step.tint, scratch.fill(frame / 7))
  draw(step, screen, b, a)
  setUniform(step.tint, scratch.fill(frame / 11))
  // The same in every frame, over what is there already.
  draw(paint, screen, null, backdrop)

  gl.enable(gl.BLEND)
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
  for (const from of [backdrop, history, a, sprite]) draw(show, screen, from, null)
  draw(hidden, screen, null, null)
  if (mover) {
    gl.useProgram(mover)
    bindArray(fed[frame % 2].array)
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, fed[1 - (frame % 2)].buffer)
    gl.beginTransformFeedback(gl.TRIANGLES)
    gl.drawArrays(gl.TRIANGLES, 0, 3)
    gl.endTransformFeedback()
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null)
  }

  // A mesh that lasts for one draw, and an upload that the next frame shows.
  const brief = mesh([0, 0, 1, (frame % 9) / 9, 0, 1])
  draw(show, brief, a, history)
  gl.deleteBuffer(brief.buffer)
  gl.disable(gl.BLEND)
  gl.bindTexture(gl.TEXTURE_2D, sprite.texture)
  label.fillStyle = `rgb(${(frame * 40) % 256} 0 0)`
  label.fillRect(0, 0, 9, 9)
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, label.canvas)
  if (isWebGL2)
    gl.texSubImage2D(
      gl.TEXTURE_2D,
      0,
      9,
      9,
      4,
      4,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      heap.fill(frame * 9, 5000, 5064),
      5000,
    )
  draw(show, screen, sprite, history)
  label.clearRect(0, 0, 32, 32)
  heap.fill(0)

  const error = gl.getError()
  if (error) throw new Error(`GL error ${error}`)
})
