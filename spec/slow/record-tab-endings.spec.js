// `record --connect … --tab`, when it is cut short.
import { launchChromium, useBrowser } from '../support/browser.js'
import { until } from '../support/cli.js'
import { useRecorder } from '../support/record.js'
import { listChanges, rememberPage } from '../support/untouched.js'

const PANEL = '/spec/pages/map-panel.html'
const session = useBrowser(() => launchChromium(undefined, { pipe: false }))
const folder = useRecorder()

const startRecording = (text, ...args) =>
  folder.startRecording(text, '--tab', '--connect', session.browser.wsEndpoint(), ...args)
const hasAgent = (page) => page.evaluate("'__webglProfilerAgent' in window")

test('Ctrl-C saves the frames, and leaves the tab as it was', async () => {
  const page = await session.open(PANEL)
  await page.evaluate(rememberPage)
  folder.write(
    'wait.mjs',
    `export default async (page) => {
    await page.evaluate(async () => { for (const end = frames + 5; frames < end; ) await new Promise(requestAnimationFrame) })
    console.error('drawn')
    await new Promise(() => {})
  }`,
  )
  const { child, output, finished } = startRecording(
    'map panel',
    '--script',
    'wait.mjs',
    '--timeout',
    '100',
  )
  await until(() => output.stderr.includes('drawn'))
  expect((await startRecording('map panel').finished).stderr).toContain('already being recorded')
  child.kill('SIGINT')
  expect(await finished).toMatchObject({ status: 130 })
  expect(folder.reports()[0].frames).toBeGreaterThan(0)
  expect(await page.evaluate(listChanges)).toEqual([])
})

test('an error leaves it as it was, and so in time does a command that is killed', async () => {
  const page = await session.open(PANEL)
  await page.evaluate(rememberPage)
  folder.write('fail.mjs', "export default () => { throw new Error('no button') }")
  const failed = await startRecording('map panel', '--setup', 'fail.mjs').finished
  expect(failed).toMatchObject({ status: 2, stderr: expect.stringContaining('no button') })
  expect(await page.evaluate(listChanges)).toEqual([])

  const { child, finished } = startRecording('map panel', '--seconds', '100', '--timeout', '6')
  await until(() => hasAgent(page))
  child.kill('SIGKILL')
  await finished
  await until(async () => !(await hasAgent(page)))
  expect(await page.evaluate(listChanges)).toEqual([])
})
