/* global createPasses, createWorkload, app */
import { validate } from '../../lib/files/speedscope/validate.js'
import { shrinkCanvases, useBrowser } from '../support/browser.js'
import { until, useFolder } from '../support/cli.js'
import { openApp } from '../support/overlay-app.js'
import { keyOf } from '../support/rig.js'
import { catchDownload } from '../support/viewer.js'

const session = useBrowser()
const folder = useFolder()

test("it can be worked by keyboard, and those keys don't reach the app", async () => {
  const { page, text, shows, run, box } = await openApp(session)
  await page.evaluate(() => addEventListener('keydown', ({ key }) => (app.keys ??= []).push(key)))
  await run(6)
  await shows(/scene/)
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  await type('Tab', 'Enter')
  expect((await box()).height).toBeLessThan(50)
  expect(await text()).toMatch(/GPU [\d.]+ ms$/)
  await type('Space', 'Tab', 'Enter')
  expect(await text()).toMatch(/^Frame 5\s/)
  await type('Tab', 'Tab', 'Tab', 'ArrowLeft', 'ArrowLeft')
  expect(await text()).toMatch(/^Frame 3\s/)
  await type('Home', 'w')
  expect(await text()).toMatch(/^Frame 0\s/)
  expect(new Set(await page.evaluate(() => app.keys))).toEqual(new Set(['Tab', 'w']))
})

test('a long tree scrolls to its end, inside a phone screen', async () => {
  const names = Array.from({ length: 100 }, (_, index) => `${index} ${'long'.repeat(30)}`)
  const { page, text, shows, run, box } = await openApp(session, {
    names,
    options: { corner: 'bottom-left' },
  })
  await page.setViewport({ width: 320, height: 480, deviceScaleFactor: 3 })
  await run(2)
  await shows(/\n0 long/)
  await page.focus('>>> [role=table]')
  // Chromium ignores the key until it has painted the new scroller.
  await until(async () => (await page.keyboard.press('End'), /\n99 long/.test(await text())))
  const { x, y, width, height } = await box()
  expect([x, y + height]).toEqual([8, 472])
  expect([x + width <= 320, y >= 0]).toEqual([true, true])
  expect(await page.$eval('>>> section', (one) => one.scrollWidth - one.clientWidth)).toBe(0)
})

test("under a strict policy it is styled, and names are text; the page's CSS can't reach it", async () => {
  const name = '<img src=x onerror=alert(1)>'
  const strict = (page) =>
    page.evaluateOnNewDocument(() => {
      window.violations = []
      addEventListener('securitypolicyviolation', (event) =>
        window.violations.push(event.violatedDirective),
      )
    })
  const { page, shows, run, press, box } = await openApp(
    session,
    { names: [name] },
    '/spec/pages/strict.html',
    strict,
  )
  await run(3)
  await shows(/<img src=x onerror=alert\(1\)>/)
  await press('Pause')
  expect(await page.$('>>> img')).toBeNull()
  expect(await page.evaluate(() => window.violations)).toEqual([])
  const clip = await box()
  expect(Math.round(clip.width)).toBe(322)

  const looks = () =>
    page.$$eval('>>> section, section *', (all) =>
      all.map((one) => {
        const { color, font, direction, letterSpacing, visibility } = getComputedStyle(one)
        const place = JSON.stringify(one.getBoundingClientRect())
        return [color, font, direction, letterSpacing, visibility, place].join()
      }),
    )
  const before = await looks()
  await page.evaluate(() => {
    const sheet = new CSSStyleSheet()
    sheet.replaceSync(`
      * { color: red !important; font: 40px serif !important; letter-spacing: 9px !important;
          direction: rtl !important; visibility: hidden !important }
      html > * { display: none !important; transform: scale(2) !important }`)
    document.adoptedStyleSheets = [sheet]
  })
  expect(await looks()).toEqual(before)
})

test('a lost context shows as dropped frames', async () => {
  const { page, shows, run, bars } = await openApp(session)
  await run(4)
  await page.evaluate(() => app.gl.getExtension('WEBGL_lose_context').loseContext())
  await run(5)
  await shows(/^Context lost[^]*5 dropped, because the GPU context was lost/)
  const drawn = (await bars()).filter(Boolean)
  expect(drawn.map((colour) => colour === drawn.at(-1)).join()).toBe(
    [...Array(4).fill(false), ...Array(5).fill(true)].join(),
  )
})

test('the sync timer gets no GPU-bound verdict, and its times are not called GPU times', async () => {
  const { text, shows, run } = await openApp(session, { profilerOptions: { timer: 'sync' } })
  await until(async () => (await run(3), /^Serialized times/.test(await text())))
  await shows(/Wall ms/)
  expect(await text()).not.toMatch(/GPU|bound/)
})

test('it makes no call on the context, and its undo leaves nothing behind', async () => {
  const { page, shows, run, press } = await openApp(session)
  await run(3)
  await page.evaluate(async () => {
    app.profiler.stop()
    await app.profiler.report()
    app.calls = []
    for (const name in app.gl)
      if (typeof app.gl[name] === 'function') app.gl[name] = () => app.calls.push(name)
  })
  await shows(/^Stopped/)
  for (const label of ['Slowest', 'Resume']) await press(label)
  const after = await page.evaluate(() => {
    const cleared = []
    const { clearInterval } = window
    window.clearInterval = (id) => (cleared.push(id), clearInterval(id))
    app.hide()
    return [app.calls, cleared.length, document.documentElement.children.length]
  })
  expect(after).toEqual([[], 1, 2])
})

test('bad arguments are refused, and add nothing to the page', async () => {
  const page = await session.open()
  const [messages, children] = await page.evaluate(() => {
    const profiler = new WebGLProfiler(createWorkload('webgl2', 4).gl)
    const cases = [[{}], [profiler, { budgetMs: 0 }], [profiler, { corner: 'middle' }]]
    const messages = cases.map((args) => {
      try {
        WebGLProfiler.showOverlay(...args)
      } catch (error) {
        return error.message
      }
    })
    return [messages, document.documentElement.children.length]
  })
  expect(messages.join('\n')).toMatch(/needs a profiler.*\nbudgetMs.*not 0.*\ncorner.*not middle/)
  expect(children).toBe(2)
})

describe('with WebGPU', () => {
  const webgpu = useBrowser()

  test('it shows the passes, and saves their true times', async () => {
    const page = await webgpu.open()
    await page.evaluate(async () => {
      const { device, pass, run } = await createPasses()
      const profiler = new WebGPUProfiler(device)
      profiler.start()
      for (let frame = 0; frame < 4; frame++) {
        profiler.beginFrame()
        run((encoder) => pass(encoder, 2, { label: 'lighting' }))
        profiler.endFrame()
      }
      await profiler.report()
      WebGLProfiler.showOverlay(profiler)
    })
    expect(await page.$eval('>>> section', (panel) => panel.innerText)).toMatch(/lighting\s+\d/)
    const downloaded = await catchDownload(page, folder.path())
    await page.click('>>> button::-p-text(Save)')
    const file = folder.readJson(await downloaded())
    expect(validate(file)).toEqual([])
    expect(keyOf(file).roots.map(({ busyNs }) => busyNs > 0)).toEqual([true, true, true, true])
  })
})

test('the main example shows its passes in the overlay', async () => {
  const page = await session.open('/examples/renderer/', shrinkCanvases)
  await until(async () =>
    /shadows\s+\d/.test(await page.$eval('>>> section', (panel) => panel.innerText)),
  )
})
