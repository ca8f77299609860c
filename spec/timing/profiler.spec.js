/* global createWorkload, sleep, importScripts */
import { launchChromium, useBrowser } from '../support/browser.js'
import { NO_TIMER_FLAGS } from '../support/flags.mjs'
import { scopesOf } from '../support/profiles.js'
import { drops, keyOf } from '../support/rig.js'

const shapeOf = (file) => scopesOf(file).map(({ name, depth }) => `${depth} ${name}`)

/** Runs in a page or a worker. */
async function recordLightAndHeavy(type) {
  const { gl, draw } = createWorkload(type)
  const profiler = new WebGLProfiler(gl)
  profiler.start()
  profiler.withContext('a', () => {
    profiler.withContext('light', () => draw(1))
    profiler.withContext('heavy', () => draw(16))
  })
  profiler.stop()
  const text = await profiler.exportSpeedscopeProfile()
  const download = self.document ? null : await profiler.downloadWhenReady().catch(String)
  profiler.dispose()
  return { file: JSON.parse(text), glError: gl.getError(), download }
}

function expectLightAndHeavy({ file, glError }) {
  expect(shapeOf(file)).toEqual(['0 profile', '1 a', '2 light', '2 heavy'])
  const [, , light, heavy] = scopesOf(file)
  expect(light.width).toBeGreaterThan(0)
  expect(heavy.width).toBeGreaterThan(2 * light.width)
  expect(glError).toBe(0)
}

describe('on SwiftShader', () => {
  const session = useBrowser()

  test.each(['webgl2', 'webgl'])(
    'time lands on the scope that did the work, in %s',
    async (type) => {
      const page = await session.open()
      expectLightAndHeavy(await page.evaluate(recordLightAndHeavy, type))
    },
  )

  test('a worker can export, and is told that downloading needs a page', async () => {
    const page = await session.open()
    const created = new Promise((resolve) => page.once('workercreated', resolve))
    await page.evaluate(
      () =>
        new Promise(
          (ready) =>
            ((window.worker = new Worker(
              URL.createObjectURL(new Blob(['postMessage(0)'])),
            )).onmessage = () => ready()),
        ),
    )
    const worker = await created
    await worker.evaluate(
      (origin) =>
        importScripts(`${origin}/dist/webgl-profiler.js`, `${origin}/spec/pages/workload.js`),
      session.site.origin,
    )
    const result = await worker.evaluate(recordLightAndHeavy, 'webgl2')
    expectLightAndHeavy(result)
    expect(result.download).toContain('needs a page')
  })

  test('results are collected in a hidden tab', async () => {
    const page = await session.open()
    await session.open()
    await page.waitForFunction(() => document.hidden, { polling: 50 })
    expectLightAndHeavy(await page.evaluate(recordLightAndHeavy, 'webgl2'))
  })

  test.each(['webgl2', 'webgl'])(
    'recording goes on after a real context loss, in %s',
    async (type) => {
      const page = await session.open()
      const { file, glError } = await page.evaluate(async (type) => {
        const { gl, canvas, draw, setUp } = createWorkload(type)
        const event = (name) =>
          new Promise((resolve) =>
            canvas.addEventListener(name, (event) => resolve(event.preventDefault())),
          )
        const control = gl.getExtension('WEBGL_lose_context')
        const profiler = new WebGLProfiler(gl)
        profiler.start()
        profiler.withContext('before', draw)
        await profiler.exportSpeedscopeProfile()
        profiler.withContext('losing', () => control.loseContext())
        await event('webglcontextlost')
        profiler.withContext('while lost', draw)
        await sleep(0)
        control.restoreContext()
        await event('webglcontextrestored')
        setUp()
        profiler.withContext('after', draw)
        profiler.stop()
        return {
          file: JSON.parse(await profiler.exportSpeedscopeProfile()),
          glError: gl.getError(),
        }
      }, type)
      expect(shapeOf(file)).toEqual(['0 profile', '1 before', '0 profile', '1 after'])
      expect(keyOf(file).dropped).toEqual(drops({ contextLost: 2 }))
      expect(glError).toBe(0)
    },
  )

  test("another library's timer is refused at start(), and later costs only the scope it touched", async () => {
    const page = await session.open()
    const { refusal, file } = await page.evaluate(async () => {
      const { gl, draw } = createWorkload()
      const { TIME_ELAPSED_EXT } = gl.getExtension('EXT_disjoint_timer_query_webgl2')
      const theirTimer = (work) => {
        gl.beginQuery(TIME_ELAPSED_EXT, gl.createQuery())
        work()
        gl.endQuery(TIME_ELAPSED_EXT)
      }
      const profiler = new WebGLProfiler(gl)
      let refusal
      theirTimer(() => {
        try {
          profiler.start()
        } catch (error) {
          refusal = error.message
        }
      })
      profiler.start()
      profiler.withContext('shared', () => theirTimer(draw))
      profiler.withContext('alone', draw)
      profiler.stop()
      return { refusal, file: JSON.parse(await profiler.exportSpeedscopeProfile()) }
    })
    expect(refusal).toContain('Another timer query')
    expect(shapeOf(file)).toEqual(['0 profile', '1 alone'])
    expect(keyOf(file).dropped).toEqual(drops({ invalid: 1 }))
  })

  test('the last result comes soon, though an ImageBitmap is uploaded just after stop()', async () => {
    const page = await session.open()
    const polls = await page.evaluate(async () => {
      const { prototype } = WebGL2RenderingContext
      const { getQueryParameter } = prototype
      let polls = 0
      prototype.getQueryParameter = function (query, name) {
        if (name === this.QUERY_RESULT_AVAILABLE) polls++
        return getQueryParameter.call(this, query, name)
      }
      const gl = new OffscreenCanvas(64, 64).getContext('webgl2')
      const profiler = new WebGLProfiler(gl)
      profiler.start()
      profiler.withContext('clear', () => gl.clear(gl.COLOR_BUFFER_BIT))
      const image = gl.canvas.transferToImageBitmap()
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
      await profiler.report()
      polls = 0
      profiler.stop()
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image)
      await profiler.report()
      return polls
    })
    // Left to itself, Chromium sends the query after about 30.
    expect(polls).toBeLessThan(20)
    expect(polls).toBeGreaterThan(0)
  })
})

describe('with no timer extension', () => {
  const session = useBrowser(() => launchChromium(NO_TIMER_FLAGS))

  test('start() says why, and what to do', async () => {
    const page = await session.open()
    expect(await page.evaluate(() => WebGLProfiler.isSupported(createWorkload().gl))).toBe(false)
    await expect(
      page.evaluate(() => new WebGLProfiler(createWorkload().gl).start()),
    ).rejects.toThrow(/no GPU timer.*chrome:\/\/gpu.*timer: 'sync'/)
  })
})
