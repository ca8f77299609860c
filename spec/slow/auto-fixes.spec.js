// The overlay's Find fixes and Report, which need no timer and no debugger.
import { AUTO_PAGE } from '../support/auto.js'
import { launchChromium, useBrowser } from '../support/browser.js'
import { until } from '../support/cli.js'
import { NO_TIMER_FLAGS } from '../support/flags.mjs'
import { needs } from '../support/needs.js'
import { launchFirefox } from '../support/other-browsers.mjs'
import { overlayOf } from '../support/overlay-app.js'
import { expectDrawing, LAYERS } from '../support/use-extension.js'

const PHONE = { width: 320, height: 640, isMobile: true, hasTouch: true }
const ADD_ON = 'webgl-profiler.fixes.js'

/** `click` presses an element as this browser's user would. */
async function openOverlay(page, click) {
  const { text, shows } = overlayOf(page)
  const find = (host, label) =>
    [...(document.querySelector(host)?.shadowRoot.querySelectorAll('button') ?? [])].find((one) =>
      one.textContent.includes(label),
    )
  const press = async (label, host = 'webgl-profiler-overlay') =>
    click(await page.evaluateHandle(find, host, label))
  const reportText = () =>
    page.evaluate(() => {
      const inside = document
        .querySelector('webgl-profiler-report')
        ?.shadowRoot.querySelector('iframe').contentDocument
      return inside?.querySelector('#scopes') && inside.body.innerText
    })
  await shows(/^CPU times only/)
  if (!/Pause/.test(await text())) await press('CPU times only')
  await shows(/Find fixes/)
  return {
    shows,
    press,
    report: () => until(reportText).catch(async () => Promise.reject(new Error(await text()))),
    async closeReport() {
      await press('Back to the page', 'webgl-profiler-report')
      await until(async () => !(await reportText()))
    },
  }
}

async function expectFixesAndReport(page, click) {
  const { shows, press, report, closeReport } = await openOverlay(page, click)
  const loads = () =>
    page.evaluate(
      (name) => performance.getEntries().filter((each) => each.name.endsWith(name)).length,
      ADD_ON,
    )
  expect(await loads()).toBe(0)
  await press('Report')
  expect(await report()).toMatch(/Clouds[^]*GPU times are unknown/)
  await closeReport()

  await press('Find fixes')
  const found = await report()
  expect(found).toMatch(/[\d.]+ ms[^]*"canvas > Clouds" changed no pixel[^]*same picture/)
  expect(found).toMatch(/Without canvas > Clouds\s+[\d.]+ ms \([\d.]+ to [\d.]+\)/)
  await closeReport()
  await shows(/^CPU times only[^]*Clouds/)
  await expectDrawing(page)
  // The recording from before the search is kept.
  await press('Report')
  await report()
  const recordings = () =>
    document
      .querySelector('webgl-profiler-report')
      .shadowRoot.querySelector('iframe')
      .contentDocument.querySelectorAll('option').length
  expect(await page.evaluate(recordings)).toBe(2)
  expect([await loads(), await page.evaluate("'__webglProfilerAgent' in window")]).toEqual([
    1,
    false,
  ])
}

needs('Firefox').describe('Firefox', () => {
  const session = useBrowser(launchFirefox)

  test('it reports, and finds a hidden material with its saving', async () => {
    const page = await session.open(`${LAYERS}?auto`)
    await page.setViewport({ width: 700, height: 560 })
    await expectFixesAndReport(page, (element) => element.click())
  })
})

describe('Chromium with no timer, on a phone', () => {
  const session = useBrowser(() => launchChromium(NO_TIMER_FLAGS))
  const open = (path, prepare) =>
    session.open(path, async (page) => (await page.setViewport(PHONE), prepare?.(page)))
  const tap = (element) => element.tap()

  test('it reports, and finds a hidden material with its saving', async () => {
    await expectFixesAndReport(await open(`${LAYERS}?auto`), tap)
  })

  test('it says where the missing script belongs', async () => {
    const page = await open(`${LAYERS}?auto`, async (page) => {
      await page.setRequestInterception(true)
      page.on('request', (request) =>
        request.url().endsWith(ADD_ON) ? request.respond({ status: 404 }) : request.continue(),
      )
    })
    const { shows, press } = await openOverlay(page, tap)
    await press('Find fixes')
    await shows(/\/dist\/webgl-profiler\.fixes\.js couldn't be loaded\. Copy it there/)
    await expectDrawing(page)
  })

  test('it names the policy that forbids the script', async () => {
    const page = await open(AUTO_PAGE)
    await page.evaluate("window.app = startApp('game')")
    const { shows, press } = await openOverlay(page, tap)
    await press('Report')
    await shows(/couldn't be loaded[^]*Content-Security-Policy/)
  })
})
