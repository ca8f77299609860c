// The verdict and the distortion under the real agent.
/* global createWorkload */
import { formatReport } from '../../lib/index.js'
import { attachTo, recordFrames } from '../support/attach.js'
import { useBrowser } from '../support/browser.js'
import { workRows } from '../support/rows.js'

const session = useBrowser()

/** `setUp` runs in the page, and returns what to do in each frame. */
async function record(setUp, { frames = 12, ...settings } = {}) {
  const page = await session.open()
  const attachment = await attachTo(page, settings)
  await page.evaluate(`void inFrames(Infinity, (${setUp})())`)
  const [report] = await recordFrames(attachment, frames, 5).finally(() => attachment.abandon())
  return report
}
const rowOf = ({ scopes }, name) => scopes.find(({ path }) => path.at(-1) === name)

test('a query for each of many tiny draws is found to distort the frame', async () => {
  const report = await record(
    () => {
      const { draw } = createWorkload('webgl2', 1)
      return () => draw(1000)
    },
    { detail: 'draw', frames: 25 },
  )
  expect(report.frames).toBe(25)
  expect(report.distortion).toBeGreaterThan(1.15)
  expect(formatReport(report)).toMatch(/undisturbed frame.*split below is rough/s)
})

test.each(['readPixels', 'getError'])('a wait in %s is not taken for script', async (call) => {
  const report = await record(`() => {
    const { gl, draw, drain, drawsFor } = createWorkload('webgl2', 128)
    const draws = drawsFor(60)
    return () => (draw(draws), ${call === 'getError' ? 'gl.getError()' : 'drain()'})
  }`)
  expect(report.bound).toBe('gpu')
  expect(formatReport(report)).toMatch(new RegExp(`wait for the GPU, mostly in ${call}`))
})

test("script between two materials is neither's", async () => {
  const report = await record(() => {
    const { gl, setUp, draw } = createWorkload('webgl2', 4)
    const [sky, ui] = ['sky', 'ui'].map((name) => {
      setUp()
      const program = gl.getParameter(gl.CURRENT_PROGRAM)
      program.__SPECTOR_Metadata = { name }
      return () => (gl.useProgram(program), draw())
    })
    return () => {
      sky()
      for (const endMs = performance.now() + 30; performance.now() < endMs;);
      ui()
    }
  })
  expect(report.bound).toBe('cpu')
  expect(rowOf(report, 'frame').cpuSelfMs.median).toBeGreaterThan(29)
  expect(rowOf(report, 'sky').cpuMs.median + rowOf(report, 'ui').cpuMs.median).toBeLessThan(10)
})

test('with passes only, streamed vertices and a late viewport make no switches', async () => {
  const report = await record(
    () => {
      const { gl, draw } = createWorkload('webgl2', 4)
      const [texture, target] = [gl.createTexture(), gl.createFramebuffer()]
      gl.bindTexture(gl.TEXTURE_2D, texture)
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 8, 8)
      gl.bindFramebuffer(gl.FRAMEBUFFER, target)
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
      return () => {
        for (const [framebuffer, size] of [
          [target, 8],
          [null, 4],
        ]) {
          gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
          gl.clear(gl.COLOR_BUFFER_BIT)
          gl.viewport(0, 0, size, size)
          for (let sprite = 0; sprite < 5; sprite++) {
            gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Float32Array([-1]))
            draw()
          }
        }
      }
    },
    { detail: 'pass', frames: 3 },
  )
  expect(workRows(report).map(({ path, calls, draws }) => [path.at(-1), calls, draws])).toEqual([
    ['frame', 1, 10],
    ['target of shader', 1, 5],
    ['canvas', 1, 5],
  ])
})
