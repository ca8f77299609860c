// What a page that had loaded is left with, after attach(), a recording, pictures and detach().
/* global createWorkload, inFrames */
import { attach } from '../../dist/node.cjs'
import { useBrowser } from '../support/browser.js'
import { listChanges, rememberPage } from '../support/untouched.js'

const session = useBrowser()
let warnings
beforeEach(() => (warnings = jest.spyOn(console, 'warn').mockImplementation(() => {})))
afterEach(() => warnings.mockRestore())

async function visit(page, timer) {
  const profiler = await attach(page, { timer })
  await profiler.start()
  await page.evaluate('inFrames(4, () => {})')
  const capture = await profiler.stop()
  await profiler.detach()
  return capture
}

test("the page's own timer queries go on, and the wrappers leave once it has read them", async () => {
  const page = await session.open()
  await page.evaluate(() => {
    const { gl, draw } = createWorkload('webgl2', 4)
    const { TIME_ELAPSED_EXT } = gl.getExtension('EXT_disjoint_timer_query_webgl2')
    const queries = []
    inFrames(Infinity, () => {
      queries.push(gl.createQuery())
      gl.beginQuery(TIME_ELAPSED_EXT, queries.at(-1))
      draw()
      gl.endQuery(TIME_ELAPSED_EXT)
    })
    window.readAll = async () => {
      const begun = [...queries]
      const isReady = (query) => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)
      while (isReady(begun.at(-1)) === false) await inFrames(1, () => {})
      const results = begun.map((query) => gl.getQueryParameter(query, gl.QUERY_RESULT))
      return { types: [...new Set(results.map((ns) => typeof ns))], error: gl.getError() }
    }
  })
  await page.evaluate(rememberPage)
  await visit(page, 'query')
  expect(await page.evaluate('readAll()')).toEqual({ types: ['number'], error: 0 })
  expect(await page.evaluate(listChanges)).toEqual([])
  expect(await page.evaluate('readAll()')).toEqual({ types: ['number'], error: 0 })
})

test('the sync timer and pictures turn on no extension, and the errors that we read come back', async () => {
  const page = await session.open()
  await page.evaluate(() => {
    const { gl, draw } = createWorkload('webgl2', 4)
    window.gl = gl
    const shadows = gl.createFramebuffer()
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, 4, 4)
    gl.bindFramebuffer(gl.FRAMEBUFFER, shadows)
    gl.clear(gl.COLOR_BUFFER_BIT)
    gl.enable(0)
    gl.lineWidth(-1)
    gl.uniform1f(gl.getUniformLocation(gl.createProgram(), 'none'), 0)
    const depth = gl.getParameter(gl.TEXTURE_BINDING_2D)
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0)
    gl.enable(gl.DEPTH_TEST)
    inFrames(Infinity, () => {
      for (const target of [shadows, null]) {
        gl.bindFramebuffer(gl.FRAMEBUFFER, target)
        gl.colorMask(!target, !target, !target, !target)
        gl.clear(gl.DEPTH_BUFFER_BIT)
        draw()
      }
    })
  })
  await page.evaluate(rememberPage)
  const { reports } = await visit(page, 'sync')
  expect(reports[0].findings.map(({ kind }) => kind)).not.toContain('failed-draws')
  expect(await page.evaluate(listChanges)).toEqual([])
  const errors = await page.evaluate('[1, 2, 3, 4, 5].map(() => gl.getError()).sort()')
  expect(errors).toEqual([0, 0x500, 0x501, 0x502, 0x506])
  const asked = '[gl.getIndexedParameter(gl.BLEND_SRC_RGB, 0), gl.getParameter(0x8fbb)]'
  expect(await page.evaluate(asked)).toEqual([null, null])
})
