// A pass for each kind of WebGL target. Each draws in its top left quarter, and nowhere else.
import { createKit, LOWER_RIGHT, TOP_LEFT } from './gl-kit.js'

/** One is larger than what is read, and the other has rows that no alignment fits. */
const [LARGE, ODD] = [
  [700, 60],
  [33, 17],
]
const isWebGL2 = !location.search.includes('webgl1')
const canvas = Object.assign(document.querySelector('canvas'), { width: 700, height: 60 })
const kit = createKit(canvas, isWebGL2 ? 'webgl2' : 'webgl', { antialias: isWebGL2, alpha: false })
const { gl, program, texture, renderbuffer, target, draw, clear } = kit
const { COLOR_ATTACHMENT0: COLOUR, DEPTH_ATTACHMENT: DEPTH } = gl
const plain = program('plain')
const other = program('other')
const passes = []

function add(name, size, attachments, colour, drawn = plain, wipe = clear) {
  const bind = target(name, size, attachments)
  passes.push(() => (bind(), wipe(), draw(drawn, TOP_LEFT, colour)))
}

/** `attach` is given the number of each slice. */
function addSliced(name, count, attach) {
  const bind = target(name, [16, 16])
  passes.push(() => {
    bind()
    for (let slice = 0; slice < count; slice++) (attach(slice), clear(), draw(plain, TOP_LEFT))
  })
}

function addWebGL2() {
  gl.getExtension('EXT_color_buffer_float')
  const colours = (size, format) => ({ [COLOUR]: texture(size, format) })
  add('alpha of 0', ODD, colours(ODD, gl.RGBA8), [1, 1, 1, 0])
  add('sRGB', LARGE, colours(LARGE, gl.SRGB8_ALPHA8))
  add('one channel', ODD, colours(ODD, gl.R8))
  add('float', LARGE, colours(LARGE, gl.RGBA32F), [900, 900, 900, -7])
  add('half float', LARGE, colours(LARGE, gl.RGBA16F), [0.01, 0.01, 0.01, 1])
  add('packed float', ODD, colours(ODD, gl.R11F_G11F_B10F), [4, 4, 4, 1])
  add('multisampled', LARGE, { [COLOUR]: renderbuffer(LARGE, gl.RGBA16F, 4) })
  for (const [output, format, wipe] of [
    ['uvec4', gl.R32UI, () => gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0])],
    ['ivec4', gl.RGBA16I, () => gl.clearBufferiv(gl.COLOR, 0, [-5, -5, -5, 0])],
  ]) {
    const drawn = program(output, `result = ${output}(colour);`, { output })
    add(output, LARGE, colours(LARGE, format), [3, 3, 3, 0], drawn, wipe)
  }
  const head = 'layout(location = 1) out highp vec4 second;\n'
  const both = program('both', 'result = colour; second = colour * 50.;', { fragmentHead: head })
  add(
    'outputs',
    ODD,
    { ...colours(ODD, gl.RGBA8), [COLOUR + 1]: texture(ODD, gl.RGBA16F) },
    undefined,
    both,
  )
  gl.drawBuffers([COLOUR, COLOUR + 1])
  gl.readBuffer(gl.NONE)

  const compared = texture(LARGE, gl.DEPTH_COMPONENT24)
  gl.bindTexture(gl.TEXTURE_2D, compared)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
  add('depth texture', LARGE, { [DEPTH]: compared })
  add('depth renderbuffer', ODD, { [DEPTH]: renderbuffer(ODD, gl.DEPTH_COMPONENT16) })
  add('depth float', ODD, { [DEPTH]: texture(ODD, gl.DEPTH_COMPONENT32F) })
  add('depth multisampled', LARGE, {
    [gl.DEPTH_STENCIL_ATTACHMENT]: renderbuffer(LARGE, gl.DEPTH24_STENCIL8, 4),
  })
  const unused = { ...colours(ODD, gl.RGBA8), [DEPTH]: texture(ODD, gl.DEPTH_COMPONENT24) }
  add('depth with unused colours', ODD, unused, [0, 0, 0, 0])

  const layers = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, layers)
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 2, gl.DEPTH_COMPONENT16, 32, 32, 2)
  addSliced('depth layers', 2, (layer) =>
    gl.framebufferTextureLayer(gl.FRAMEBUFFER, DEPTH, layers, 1, layer),
  )
  // None of this may get in the way of reading, or be lost by it.
  const sampler = gl.createSampler()
  gl.samplerParameteri(sampler, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
  gl.bindSampler(2, sampler)
  for (const place of [gl.PIXEL_PACK_BUFFER, gl.PIXEL_UNPACK_BUFFER])
    gl.bindBuffer(place, gl.createBuffer())
  for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS])
    gl.pixelStorei(name, 5)
}

function addWebGL1() {
  const { HALF_FLOAT_OES } = gl.getExtension('OES_texture_half_float')
  gl.getExtension('WEBGL_depth_texture')
  const colours = (size, type) => ({ [COLOUR]: texture(size, gl.RGBA, type) })
  add('alpha of 0', ODD, colours(ODD, gl.UNSIGNED_BYTE), [1, 1, 1, 0])
  add('half float', LARGE, colours(LARGE, HALF_FLOAT_OES), [30, 30, 30, 1])
  add('depth texture', LARGE, { [DEPTH]: texture(LARGE, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT) })
  add('depth renderbuffer', ODD, { [DEPTH]: renderbuffer(ODD, gl.DEPTH_COMPONENT16) })
  const several = gl.getExtension('WEBGL_draw_buffers')
  const both = program('both', 'result = colour; gl_FragData[1] = colour;', {
    fragmentHead: '#extension GL_EXT_draw_buffers : require',
  })
  const outputs = {
    ...colours(ODD, gl.UNSIGNED_BYTE),
    [COLOUR + 1]: texture(ODD, gl.RGBA, gl.UNSIGNED_BYTE),
  }
  add('outputs', ODD, outputs, undefined, both)
  several.drawBuffersWEBGL([COLOUR, COLOUR + 1])
}

const cube = gl.createTexture()
const faceOf = (index) => gl.TEXTURE_CUBE_MAP_POSITIVE_X + index
gl.bindTexture(gl.TEXTURE_CUBE_MAP, cube)
for (let face = 0; face < 6; face++)
  gl.texImage2D(faceOf(face), 0, gl.RGBA, 16, 16, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
addSliced('cube', 6, (face) =>
  gl.framebufferTexture2D(gl.FRAMEBUFFER, COLOUR, faceOf(face), cube, 0),
)
if (isWebGL2) addWebGL2()
else addWebGL1()
gl.activeTexture(gl.TEXTURE2)
gl.pixelStorei(gl.PACK_ALIGNMENT, 8)
for (const capability of [gl.DEPTH_TEST, gl.CULL_FACE, gl.SCISSOR_TEST]) gl.enable(capability)
gl.scissor(0, 0, 1000, 1000)

kit.loop(() => {
  for (const pass of passes) pass()
  kit.useCanvas()
  clear()
  draw(plain, TOP_LEFT, [1, 0, 0, 1])
  draw(other, LOWER_RIGHT, [0, 0, 1, 1])
})
