// `data-auto` and the examples, where the browser has no GPU timer or no WebGL at all.
import { AUTO_PAGE, expectCpuTimesThenGpuOnRequest, watchPage } from '../support/auto.js'
import { launchChromium, shrinkCanvases, useBrowser } from '../support/browser.js'
import { until, useFolder } from '../support/cli.js'
import { needs } from '../support/needs.js'
import { NO_TIMER_FLAGS } from '../support/flags.mjs'
import { launchFirefox } from '../support/other-browsers.mjs'
import { overlayOf } from '../support/overlay-app.js'
import { catchDownload } from '../support/viewer.js'

const folder = useFolder()
const PHONE = { width: 320, height: 640, isMobile: true, hasTouch: true }

const showsText = (page, pattern) =>
  until(async () => pattern.test(await page.evaluate(() => document.body.innerText)))
const pageWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth)

needs('Firefox').describe('Firefox', () => {
  const session = useBrowser(launchFirefox)

  test('data-auto gives all but GPU times with no wait, and those on request', async () => {
    const page = await session.open(AUTO_PAGE, watchPage)
    await page.setViewport({ width: 700, height: 560 })
    await expectCpuTimesThenGpuOnRequest(page, folder, (element, count) => element.click({ count }))
  })
})

describe('Chromium with no timer, on a phone', () => {
  const session = useBrowser(() => launchChromium(NO_TIMER_FLAGS))
  const openOnPhone = (path, prepare) =>
    session.open(path, async (page) => (await page.setViewport(PHONE), prepare?.(page)))

  test('data-auto gives all but GPU times with no wait, and those on request', async () => {
    const page = await openOnPhone(AUTO_PAGE, watchPage)
    await page.evaluate(() => {
      window.touches = 0
      for (const type of ['touchstart', 'touchend', 'click'])
        addEventListener(type, () => window.touches++)
    })
    const { box, shows } = overlayOf(page)
    await shows(/^No frames yet/)
    expect((await box()).height).toBeLessThan(50)
    await expectCpuTimesThenGpuOnRequest(page, folder, async (element, count) => {
      await element.scrollIntoView()
      const { x, y } = await element.clickablePoint()
      for (let tap = 0; tap < count; tap++) await page.touchscreen.tap(x, y)
    })
    const { x, y, width, height } = await box()
    expect([x >= 0, y >= 0, x + width <= 320, y + height <= 640]).toEqual([true, true, true, true])
    expect(await page.evaluate(() => window.touches)).toBe(0)
  })

  test.each([
    ['minimal.html', 'button'],
    ['renderer/', 'p > button'],
  ])('examples/%s fits, and saves a profile', async (path, button) => {
    const page = await openOnPhone(`/examples/${path}`, shrinkCanvases)
    const downloaded = await catchDownload(page, folder.path())
    await page.$eval(button, (one) => one.click())
    expect(folder.readJson(await downloaded()).profiles[0].webglProfiler.timer).toBe('sync')
    expect(await pageWidth(page)).toBe(320)
  })

  test('examples/auto.html finds the leak that its button starts', async () => {
    const page = await session.open('/examples/auto.html')
    await page.click('#leak:enabled')
    await overlayOf(page).shows(/\+[\d.]+ [KM]B\s[^\n]*32×32/)
  })

  test('examples/three/ fits', async () => {
    const page = await openOnPhone('/examples/three/')
    await page.waitForSelector('canvas')
    expect(await pageWidth(page)).toBe(320)
  })

  test.each([
    'minimal.html',
    'renderer/',
    'webgpu.html',
    'auto.html',
    'self-check.html',
    'slow/',
    'stutter/',
    'three/',
  ])('with no WebGL or WebGPU, examples/%s fits and says so', async (path) => {
    const page = await openOnPhone(`/examples/${path}`, (page) =>
      page.evaluateOnNewDocument(() => {
        const { getContext } = HTMLCanvasElement.prototype
        HTMLCanvasElement.prototype.getContext = function (type) {
          return type === '2d' ? getContext.call(this, type) : null
        }
        delete Navigator.prototype.gpu
      }),
    )
    await showsText(page, /This browser has no Web(GL|GPU)/)
    expect(await page.$$('button:enabled')).toEqual([])
    expect(await pageWidth(page)).toBe(320)
    await page.close()
    // That is how they stop.
    session.errors.length = 0
  })
})
