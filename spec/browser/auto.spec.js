/* global app, startApp, waits */
// `data-auto` where there is a GPU timer. On a busy machine that may fail its check, so these tests
// hold with CPU times alone too. spec/timing has the one that needs the verdict.
import { attach } from '../../dist/node.cjs'
import { AUTO_PAGE, hideTimer, saveFile, watchPage } from '../support/auto.js'
import { useBrowser } from '../support/browser.js'
import { until, useFolder } from '../support/cli.js'
import { overlayOf } from '../support/overlay-app.js'

const session = useBrowser()
const folder = useFolder()

const addTag = (page, attributes = {}) =>
  page.evaluate((attributes) => {
    const tag = Object.assign(document.createElement('script'), { src: '/dist/webgl-profiler.js' })
    Object.assign(tag.dataset, { auto: '', ...attributes })
    return new Promise((resolve) => (document.head.appendChild(tag).onload = () => resolve()))
  }, attributes)

const choices = (page) => page.$$eval('>>> option', (all) => all.map(({ text }) => text))

test('every context that draws is listed and saved, and none is waited for or kept alive', async () => {
  const page = await session.open(AUTO_PAGE, watchPage)
  const { shows, press } = overlayOf(page)
  await shows(/^No frames yet[^]*Nothing has drawn/)
  await page.evaluate(() => {
    document.createElement('canvas').getContext('webgl')
    window.app = startApp('map', 'webgl', 16)
  })
  await shows(/mapDot/)
  await page.evaluate(() => void startApp('game'))
  await shows(/gameDot/)
  await until(async () => (await choices(page)).length > 1)
  expect(await choices(page)).toEqual(['1: #map 16×16 WebGL1', '2: #game 32×32 WebGL2'])
  await page.select('>>> select', '1: #map 16×16 WebGL1')
  await shows(/mapDot/)

  const { profiles } = await saveFile(page, press)
  const contexts = new Set(profiles.map(({ webglProfiler }) => webglProfiler.context))
  expect([...contexts]).toEqual(await choices(page))
  // The check has run, on a canvas of its own.
  expect(await page.evaluate(() => [[...waits.keys()], app.gl.getError()])).toEqual([[''], 0])

  await page.evaluate(() => {
    app.isOver = true
    window.freed = new WeakRef(app.gl)
    window.app = null
  })
  const client = await page.createCDPSession()
  await until(async () => {
    await client.send('HeapProfiler.collectGarbage')
    return page.evaluate(() => !window.freed.deref())
  })
  await shows(/gameDot/)
})

test('a page is still known to be profiled after a test has attached to it and left', async () => {
  const page = await session.open(undefined, hideTimer)
  await addTag(page)
  await (await attach(page, { timer: 'sync' })).detach()
  await addTag(page)
  expect(page.logs.join('\n')).toMatch(/profiled already/)
})

test('a tag that comes late finds what is drawing, once, whatever its attributes', async () => {
  const page = await session.open(undefined, hideTimer)
  await page.addScriptTag({ url: '/spec/pages/auto-app.js' })
  await page.evaluate(() => void startApp('game'))
  expect(await page.$('webgl-profiler-overlay')).toBeNull()
  await addTag(page, { corner: 'middle', detail: 'all' })
  await addTag(page)
  await overlayOf(page).shows(/memory ≥[^]*gameDot/)
  expect(await page.$$('webgl-profiler-overlay')).toHaveLength(1)
  expect(page.logs.join('\n')).toMatch(/data-detail.*not all[^]*not middle/)
  expect(page.logs.join('\n')).toMatch(/profiled already/)
})

test.each([
  ['the same copy', '', false],
  ['the same copy, instrumented', '', true],
  ['another copy', '/dist/index.mjs', false],
])(
  "the page's own profiler, of %s, works, and lends its scopes",
  async (_, url, isInstrumented) => {
    const page = await session.open(AUTO_PAGE)
    await page.evaluate(
      async (url, isInstrumented) => {
        const library = url ? await import(url) : WebGLProfiler
        window.app = startApp('game')
        const profiler = (app.profiler = new library.WebGLProfiler(app.gl))
        if (isInstrumented) library.instrument(profiler)
        else if (!url) await library.checkTimer(app.gl)
        profiler.start()
        app.render = () => {
          profiler.beginFrame()
          profiler.withContext('my scope', app.draw)
          profiler.endFrame()
        }
      },
      url,
      isInstrumented,
    )
    await overlayOf(page).shows(/my scope[^]*gameDot/)
    await until(() => page.evaluate(() => app.frames > 60))
    const report = await page.evaluate(() => app.profiler.report())
    expect(report.scopes.find(({ path }) => path[1] === 'my scope').gpuMs.max).toBeGreaterThan(0)
    // Ours starts afresh after its check, which may cost the page's a frame.
    expect(report.dropped.invalid + report.dropped.disjoint).toBeLessThan(report.frames)
    expect(await page.evaluate(() => app.gl.getError())).toBe(0)
  },
)

describe('WebGPU', () => {
  const hideTimestamps = (page) =>
    page.evaluateOnNewDocument(() => {
      const { has } = GPUSupportedFeatures.prototype
      GPUSupportedFeatures.prototype.has = function (name) {
        return name !== 'timestamp-query' && has.call(this, name)
      }
    })

  test('a device gets timestamps without asking', async () => {
    const page = await session.open(AUTO_PAGE)
    await page.evaluate(async () => {
      const device = await (await navigator.gpu.requestAdapter()).requestDevice()
      const target = device.createTexture({ size: [8, 8], format: 'r8unorm', usage: 16 })
      const colorAttachments = [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }]
      requestAnimationFrame(function tick() {
        requestAnimationFrame(tick)
        const encoder = device.createCommandEncoder()
        encoder.beginRenderPass({ label: 'sky', colorAttachments }).end()
        device.queue.submit([encoder.finish()])
      })
    })
    await overlayOf(page).shows(/GPU ms[^]*sky\s+[\d<]/)
  })

  test('with no timestamps, the example still has its passes, their counts and its memory', async () => {
    const page = await session.open('/examples/webgpu.html', async (page) => {
      await hideTimestamps(page)
      await watchPage(page)
    })
    const { text, shows, press } = overlayOf(page)
    await shows(/this GPU has no timestamps[^]*simulate[^]*\ndraw\s+1\s/)
    expect(await text()).not.toMatch(/Measure GPU/)
    const name = folder.write('cpu.speedscope.json', await saveFile(page, press))
    const { stdout } = folder.run(['report', name])
    expect(stdout).toMatch(/simulate[^]*Memory[^]*CPU times only[^]*1 draw, 16,384 primitives/)
    expect(page.logs.filter((line) => !/favicon|404/.test(line))).toEqual([])
  })
})
