// `record --connect … --tab`, on tabs that this test has open as a user would.
import { launchChromium, useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { buildEnginePages } from '../support/engine-pages.mjs'
import { pathsOf, useRecorder } from '../support/record.js'
import { listChanges, rememberPage } from '../support/untouched.js'

const PANEL = '/spec/pages/map-panel.html'
const session = useBrowser(() => launchChromium(undefined, { pipe: false }))
const folder = useRecorder()

const startRecording = (text, ...args) =>
  folder.startRecording(text, '--tab', '--connect', session.browser.wsEndpoint(), ...args)
const hasAgent = (page) => page.evaluate("'__webglProfilerAgent' in window")

test('a tab is recorded with its names, and left open and as it was', async () => {
  buildEnginePages(ROOT, ['maplibre'], 'spec/libraries')
  const page = await session.open('/spec/libraries/build/maplibre.html?state=hush')
  await page.waitForFunction('window.engine')
  await page.evaluate(rememberPage)
  const tabs = await session.browser.pages()

  expect(
    await startRecording('MAPLIBRE', '--frames', '3', '--timer', 'auto').finished,
  ).toMatchObject({ status: 0 })
  const [report] = folder.reports()
  expect(report).toMatchObject({ frames: 3, memory: { isPartial: true } })
  expect(pathsOf(report)).toContainEqual(expect.stringMatching(/floods$/))
  expect(folder.read('out.json')).toContain('"pictures":{')
  expect(folder.read('out.json')).not.toContain('hush')
  expect(await page.evaluate(listChanges)).toEqual([])
  expect(await session.browser.pages()).toEqual(tabs)
  // It would never return, were a debugger still on.
  await page.evaluate('debugger')
  await page.goto(session.site.origin + PANEL)
  expect(await hasAgent(page)).toBe(false)
})

test('the tabs are listed if none matches, or several do', async () => {
  await session.open(`${PANEL}?still&t=hush`)
  await session.open('/spec/pages/workload.js?t=hush')
  for (const [text, words] of [
    ['globe', 'no open tab has "globe"'],
    ['spec/pages', '2 tabs have "spec/pages"'],
  ]) {
    const { status, stderr } = await startRecording(text).finished
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(words) })
    expect(stderr).toContain(`\n  ${session.site.origin + PANEL}?…  "Map panel"\n`)
    expect(stderr).not.toContain('hush')
  }
})
