/* global app */
// The overlay's tests that need one frame to be the slowest. The rest are in spec/browser.
import { validate } from '../../lib/files/speedscope/validate.js'
import { useBrowser } from '../support/browser.js'
import { until, useFolder } from '../support/cli.js'
import { openApp } from '../support/overlay-app.js'
import { keyOf } from '../support/rig.js'
import { catchDownload } from '../support/viewer.js'

const session = useBrowser()
const folder = useFolder()

test('it shows live scopes, finds the slowest frame, and saves what it holds', async () => {
  const { page, text, shows, run, press } = await openApp(session, {
    profilerOptions: { keepFrames: 30, keepSlowest: 0 },
  })
  expect(await text()).toMatch(/GPU\s+no data/)
  await run(12, 5)
  await shows(/scene\s+\d/)

  await press('Slowest')
  expect(await text()).toMatch(/^Frame 5\s[^]*spike\s+\d/)
  await press('Next slowest')
  expect(await text()).not.toMatch(/^Frame 5\s|spike/)

  await run(40)
  const downloaded = await catchDownload(page, folder.path())
  await press('Save')
  const file = folder.readJson(await downloaded())
  expect(validate(file)).toEqual([])
  expect(keyOf(file).roots.map(({ number }) => number)).toEqual([...Array(12).keys()])
  await press('Resume')
  expect(await text()).not.toMatch(/^Frame \d/)
})

test('a click on a bar picks that frame, and bars over budget change colour', async () => {
  const { page, text, run, box, bars } = await openApp(session)
  await run(10, 3)
  await page.evaluate(async () => {
    const [frame] = (await app.profiler.report()).scopes
    app.hide()
    WebGLProfiler.showOverlay(app.profiler, { budgetMs: frame.gpuMs.max * 0.99 })
  })
  await until(async () => (await bars()).filter(Boolean).length === 10)
  const drawn = (await bars()).slice(-10)
  expect(drawn.filter((colour) => colour === drawn[3])).toHaveLength(1)
  const { x, y, width } = await box('section canvas')
  await page.mouse.click(x + width * 0.935, y + 5)
  expect(await text()).toMatch(/^Frame 3\s/)
})
