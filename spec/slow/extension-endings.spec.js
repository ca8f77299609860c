// Whatever ends the extension's work early, the page is left as it was, and what was recorded is kept.
import { until } from '../support/cli.js'
import {
  expectLetGo,
  LAYERS,
  recordSomeFrames,
  savedRecordings,
  useExtension,
} from '../support/use-extension.js'

const session = useExtension()
const listSaved = (panel) => panel.evaluate(() => localStorage.reports)

async function expectKept(panel, earlier, note) {
  await until(async () => (await listSaved(panel)) !== earlier)
  const [{ roots, facts }] = await savedRecordings(panel)
  expect(roots.length).toBeGreaterThan(4)
  if (note) expect(facts.notes[0]).toMatch(note)
  else expect(facts.notes.join()).not.toMatch(/ended early/)
}

async function startRecording(path) {
  const { page, panel } = await session.openWithPanel(path)
  const earlier = await listSaved(panel)
  await recordSomeFrames(panel)
  return { page, panel, earlier }
}

test('closing the panel finishes the recording', async () => {
  const { page, panel, earlier } = await startRecording()
  await panel.leave()
  await expectLetGo(page)
  await expectKept(await session.panelOf(page), earlier)
})

test('closing the panel lets a frozen page go on', async () => {
  const { page, panel } = await session.openWithPanel()
  await panel.press('Find fixes')
  await panel.reaches('searching')
  await panel.press('Skip')
  await panel.shows(/Clouds/, '#parts')
  await panel.leave()
  await expectLetGo(page)
})

test("closing the tab leaves the recording in another tab's panel", async () => {
  const { page, earlier } = await startRecording()
  await page.close()
  const { panel } = await session.openWithPanel('/spec/pages/blank.html')
  await expectKept(panel, earlier, /ended early, as the tab was closed/)
  await panel.shows(/layers\.html/, '.recent li')
})

test('a navigation ends it, and the next page is left alone', async () => {
  const { page, panel, earlier } = await startRecording()
  await page.goto(`${page.url()}?next`)
  await panel.shows(/The tab went to another page/, '.warning')
  await expectKept(panel, earlier, /went to another page/)
  await expectLetGo(page)
})

test('it ends cleanly if Chrome stops the service worker, and works again', async () => {
  const { page, panel, earlier } = await startRecording()
  const target = await session.browser.waitForTarget((each) => each.type() === 'service_worker')
  await (await target.worker()).close()
  await panel.shows(/Chrome stopped the extension's worker/, '.warning')
  await expectKept(panel, earlier, /Chrome stopped/)
  await expectLetGo(page)
  await recordSomeFrames(panel)
})

test('Cancel keeps nothing', async () => {
  const { page, panel, earlier } = await startRecording()
  await panel.press('Cancel')
  await panel.reaches('idle')
  await expectLetGo(page)
  expect([await listSaved(panel), await panel.$('.warning')]).toEqual([earlier, null])
})

test('a page that is paused in DevTools at the end still gives its recording', async () => {
  const { page, panel, earlier } = await startRecording()
  const client = await page.createCDPSession()
  await client.send('Debugger.enable')
  const pausing = new Promise((resolve) => client.once('Debugger.paused', resolve))
  await client.send('Debugger.pause')
  await pausing
  await panel.press('Stop')
  await panel.press('Skip')
  await expectKept(panel, earlier, /the rest was skipped/)
  await client.detach()
  await expectLetGo(page)
})

test('Reload and record follows a redirect that comes before the first frame', async () => {
  const { page, panel } = await session.openWithPanel()
  await page.evaluateOnNewDocument(() => location.search || location.replace('?signed-in'))
  await recordSomeFrames(panel, 'Reload and record')
  await panel.press('Stop')
  await panel.shows(/Open the report/)
  expect([page.url(), await panel.$('.warning')]).toEqual([
    expect.stringMatching(/signed-in/),
    null,
  ])
})

test('DevTools may be open', async () => {
  const { page, panel, earlier } = await startRecording()
  await page.openDevTools()
  await panel.press('Stop')
  await expectKept(panel, earlier)
})

test('a page that is refused, or draws nothing, gets the reason', async () => {
  const own = await session.openWithPanel('chrome://version')
  await own.panel.press('Record')
  await own.panel.shows(/Chrome lets no extension into its own pages/, '.warning')
  const { panel } = await session.openWithPanel('/spec/pages/blank.html')
  await panel.press('Record')
  await panel.press('Stop')
  await panel.shows(/Nothing drew with WebGL or WebGPU/, '.warning')
})

test('a page that draws on demand is frozen at its next frame', async () => {
  const { page, panel } = await session.openWithPanel(`${LAYERS}?still`)
  await panel.press('Find fixes')
  await panel.shows(/move its scene/)
  await until(async () => {
    const text = await panel.text()
    if (/move its scene/.test(text)) await page.click('canvas')
    return /Clouds/.test(text)
  })
  await panel.shows(/Clouds/, '#parts')
})

test('Reload and record gives the loading, all memory and the lines, and the next question has them too', async () => {
  const { panel } = await session.openWithPanel('/examples/courtyard/index.html')
  await recordSomeFrames(panel, 'Reload and record')
  await panel.press('Stop')
  await panel.reaches('idle')
  const madeAt = ({ facts }) =>
    facts.scene.places.find(({ path }) => path.at(-1) === 'paving').madeAt[0]
  const recordings = await savedRecordings(panel)
  expect(recordings).toHaveLength(1)
  const [{ roots, facts }] = recordings
  expect([roots.some(({ loadNs }) => loadNs > 0), Boolean(facts.memory.isPartial)]).toEqual([
    true,
    false,
  ])
  expect(madeAt(recordings[0])).toMatchObject({
    file: 'examples/courtyard/courtyard.js',
    function: 'add',
  })
  await recordSomeFrames(panel)
  await panel.press('Stop')
  await panel.reaches('idle')
  expect(madeAt((await savedRecordings(panel))[0])).toMatchObject({ function: 'add' })
})
