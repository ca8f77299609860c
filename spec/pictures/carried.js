// A WebGL2 page that would notice a draw made twice, or left out: it counts its frames in a texture and
// in a feedback buffer, and asks whether a hidden thing is seen. It also runs in a worker.
/* global problems */
import { createKit, LOWER_RIGHT, TOP_LEFT, WHOLE } from './gl-kit.js'

const SIZE = [32, 32]
const canvas = self.document?.querySelector('canvas') ?? new OffscreenCanvas(...SIZE)
;[canvas.width, canvas.height] = SIZE
const kit = createKit(canvas, 'webgl2', { antialias: false, stencil: true })
const { gl, program, texture, target, draw, clear } = kit
const { COLOR_ATTACHMENT0: COLOUR, DEPTH_ATTACHMENT: DEPTH } = gl
gl.getExtension('EXT_color_buffer_float')
const indexed = gl.getExtension('OES_draw_buffers_indexed')
indexed?.colorMaskiOES(1, true, false, true, false)

const counts = [0, 1].map(() => texture(SIZE, gl.RGBA32F))
const useCount = counts.map((each) => target('counter', SIZE, { [COLOUR]: each }))
const useSum = target('sum', SIZE, { [COLOUR]: texture(SIZE, gl.RGBA16F) })
const useStill = target('still', SIZE, { [COLOUR]: texture(SIZE, gl.RGBA8) })
const useFed = target('fed', SIZE, { [COLOUR]: texture(SIZE, gl.RGBA8) })
const useAsked = target('asked', SIZE, { [COLOUR]: texture(SIZE, gl.RGBA8) })
const useShadow = target('shadow', SIZE, { [DEPTH]: texture(SIZE, gl.DEPTH_COMPONENT16) })
const useThrown = target('thrown away', SIZE, { [COLOUR]: texture(SIZE, gl.RGBA8) })
const step = program('step', 'result = texture(image, uv) + 1.;')
const feeder = program('feeder', undefined, { feeds: true })
const [plain, hidden, stencil, through] = ['plain', 'hidden', 'stencil', 'through'].map((name) =>
  program(name),
)
gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer())
gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 1000, gl.DYNAMIC_READ)
const queries = []

function expectRed(name, Values, type, expected, [x, y] = [4, 28]) {
  const pixel = new Values(4)
  gl.readPixels(x, y, 1, 1, gl.RGBA, type, pixel)
  if (pixel[0] !== expected) problems.add(`${name} is ${pixel[0]}, not ${expected}`)
}

function asking(kind, expected, work) {
  const query = gl.createQuery()
  gl.beginQuery(kind, query)
  work()
  gl.endQuery(kind)
  queries.push({ query, expected })
}

kit.loop((frame) => {
  useCount[frame % 2]()
  gl.bindTexture(gl.TEXTURE_2D, counts[1 - (frame % 2)])
  draw(step, WHOLE)
  expectRed('the counter', Float32Array, gl.FLOAT, frame + 1)

  useSum()
  gl.enable(gl.BLEND)
  gl.blendFunc(gl.ONE, gl.ONE)
  draw(plain, TOP_LEFT)
  expectRed('the sum', Float32Array, gl.FLOAT, Math.min(frame + 1, 2048))

  // With blending still on, and then a query that any draw of ours would make true.
  useShadow()
  gl.enable(gl.DEPTH_TEST)
  clear()
  draw(plain, TOP_LEFT)
  useAsked()
  asking(gl.ANY_SAMPLES_PASSED, 0, () => draw(hidden, [2, 2, 3, 3]))
  gl.disable(gl.DEPTH_TEST)
  gl.disable(gl.BLEND)

  // The same pixels as in every frame, with no clear.
  useStill()
  draw(plain, TOP_LEFT)

  useFed()
  gl.useProgram(feeder)
  asking(gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 1, () => {
    gl.beginTransformFeedback(gl.TRIANGLES)
    gl.drawArrays(gl.TRIANGLES, 0, 3)
    gl.endTransformFeedback()
  })

  useThrown()
  clear()
  draw(plain, TOP_LEFT)
  gl.invalidateFramebuffer(gl.FRAMEBUFFER, [COLOUR])

  kit.useCanvas()
  clear()
  gl.enable(gl.STENCIL_TEST)
  gl.stencilFunc(gl.ALWAYS, 1, 255)
  gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR)
  draw(stencil, TOP_LEFT, [0, 1, 0, 1])
  gl.stencilFunc(gl.EQUAL, 1, 255)
  draw(through, WHOLE)
  gl.disable(gl.STENCIL_TEST)
  draw(plain, LOWER_RIGHT, [0, 0, 1, 1])
  expectRed('the stencilled part', Uint8Array, gl.UNSIGNED_BYTE, 255)
  expectRed('the rest', Uint8Array, gl.UNSIGNED_BYTE, 0, [4, 4])
  canvas.transferToImageBitmap?.().close()

  const mask = indexed && String(gl.getIndexedParameter(gl.COLOR_WRITEMASK, 1))
  if (mask && mask !== 'true,false,true,false') problems.add(`the second mask is ${mask}`)
  while (queries[0] && gl.getQueryParameter(queries[0].query, gl.QUERY_RESULT_AVAILABLE)) {
    const { query, expected } = queries.shift()
    const result = Number(gl.getQueryParameter(query, gl.QUERY_RESULT))
    if (result !== expected) problems.add(`a query gave ${result}, not ${expected}`)
    self.answeredFrames = frame - queries.length / 2
    gl.deleteQuery(query)
  }
})
