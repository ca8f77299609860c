// The search for waste, in one page that has several kinds. spec/slow/fixes has each by itself.
import { fixesIn } from '../fixes/cases.mjs'
import { useFixPages } from '../support/fixes.js'
import { useRecorder } from '../support/record.js'

const { run } = useFixPages()
const folder = useRecorder()

test("record names waste, and counts each pass's pixels and bytes", async () => {
  const query = 'unchanged-upload&oversized-texture&unused-resource'
  const { report, text } = await run('record', { page: 'raw', query })
  expect(
    fixesIn(report)
      .map(({ kind, subject }) => `${kind} ${subject}`)
      .sort(),
  ).toEqual(['oversized-texture badge', 'unchanged-pass poster', 'unused-resource spare atlas'])
  expect(text).toMatch(/^GPU Verdict .* What to change.*"badge" is 2048×2048.*from this view/)
  const canvas = report.scopes.find(({ path }) => path.join() === 'frame,canvas')
  expect(canvas.traffic).toEqual({
    shadedPixels: 480 * 270,
    loadedBytes: 0,
    storedBytes: 480 * 270 * 4,
  })
})

/** Runs in the page. Each pass covers the share of its target that the last one's colour says. */
function drawChain() {
  const canvas = document.body.appendChild(document.createElement('canvas'))
  canvas.width = canvas.height = 64
  const gl = canvas.getContext('webgl2', { antialias: false })
  const program = gl.createProgram()
  const vertex = `uniform sampler2D share;
    void main() {
      vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
      gl_Position = vec4(corner * texelFetch(share, ivec2(0), 0).r * 2. - 1., 0, 1);
    }`
  const fragment = 'out lowp vec4 colour; void main() { colour = vec4(.5, 1, 0, 1); }'
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type)
    gl.shaderSource(shader, `#version 300 es\n${source}`)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  gl.useProgram(program)
  const stages = [8, 16, 32].map((side) => {
    const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()]
    const white = new Uint8Array(side * side * 4).fill(255)
    gl.bindTexture(gl.TEXTURE_2D, texture)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, white)
    gl.generateMipmap(gl.TEXTURE_2D)
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
    return { side, texture, framebuffer }
  })
  const passes = [...stages.slice(1), { side: 64, framebuffer: null }]
  self.inFrames(Infinity, () =>
    passes.forEach(({ side, framebuffer }, at) => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
      gl.bindTexture(gl.TEXTURE_2D, stages[at].texture)
      gl.viewport(0, 0, side, side)
      gl.clear(gl.COLOR_BUFFER_BIT)
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4)
    }),
  )
}

test("pixels are counted where a vertex shader reads an earlier pass's target", async () => {
  const page = folder.page(`(${drawChain})()`)
  const options = ['--software', '--timer', 'query', '--frames', '5', '-o', 'out.json']
  expect(await folder.start(['record', page, ...options]).finished).toMatchObject({ status: 0 })
  const frame = folder.reports()[0].scopes.find(({ path }) => path.join() === 'frame')
  expect(frame.traffic.shadedPixels).toBe(16 ** 2 + 16 ** 2 + 32 ** 2)
})
