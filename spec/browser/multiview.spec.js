// WebGL refuses a draw to several views while a timer query runs.
/* global inFrames, drawViews */
import { useBrowser } from '../support/browser.js'

const session = useBrowser()

/** Runs in the page. `drawViews()` returns GL's error. */
function setUpViews(gl) {
  const extension = gl.getExtension('OVR_multiview2')
  const program = gl.createProgram()
  for (const [type, source] of [
    [
      gl.VERTEX_SHADER,
      'layout(num_views = 2) in; void main() { gl_PointSize = 4.; gl_Position = vec4(0, 0, 0, 1); }',
    ],
    [gl.FRAGMENT_SHADER, 'out lowp vec4 colour; void main() { colour = vec4(1); }'],
  ]) {
    const shader = gl.createShader(type)
    gl.shaderSource(shader, `#version 300 es\n#extension GL_OVR_multiview2 : require\n${source}`)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  gl.useProgram(program)
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()]
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture)
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA8, 4, 4, 2)
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
  extension.framebufferTextureMultiviewOVR(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 0, 2)
  gl.bindFramebuffer(gl.FRAMEBUFFER, null)
  window.drawViews = () => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
    gl.drawArrays(gl.POINTS, 0, 1)
    gl.bindFramebuffer(gl.FRAMEBUFFER, null)
    return gl.getError()
  }
}

test.each([
  ['before we came', 'query', true, 2],
  ['as we watched', 'query', false, 2],
  ['under the sync timer', 'sync', true, 5],
])('views that were set up %s are drawn', async (_, timer, isEarly, timedFrames) => {
  const page = await session.open()
  await page.evaluate(`window.setUpViews = ${setUpViews}`)
  const { errors, report } = await page.evaluate(
    async (timer, isEarly) => {
      const gl = document.createElement('canvas').getContext('webgl2')
      if (isEarly) window.setUpViews(gl)
      const profiler = new WebGLProfiler(gl, { timer })
      WebGLProfiler.instrument(profiler)
      if (!isEarly) window.setUpViews(gl)
      profiler.start()
      const errors = []
      await inFrames(5, (frame) => {
        gl.clear(gl.COLOR_BUFFER_BIT)
        if (frame < 3) errors.push(drawViews())
      })
      profiler.stop()
      return { errors, report: await profiler.report() }
    },
    timer,
    isEarly,
  )
  expect(errors).toEqual([0, 0, 0])
  expect([report.frames, report.dropped.invalid]).toEqual([timedFrames, 5 - timedFrames])
})
