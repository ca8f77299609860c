// `why --connect … --tab` experiments on a tab that is open, which goes on as if nothing had happened.
import { launchChromium, useBrowser } from '../support/browser.js'
import { until } from '../support/cli.js'
import { useRecorder } from '../support/record.js'
import { expectUnharmed } from '../support/replay.js'

const QUERY = 'scene=webgl&trails'
const session = useBrowser(() => launchChromium(undefined, { pipe: false }))
const folder = useRecorder()

async function start(...args) {
  const tab = await session.open(`/spec/replay/page.html?${QUERY}`)
  const connect = ['--tab', '--connect', session.browser.wsEndpoint(), '--timer', 'query']
  return { tab, ...folder.start(['why', 'replay/page', '-o', 'out.json', ...connect, ...args]) }
}

async function untilFrozen(tab) {
  const count = () => tab.evaluate('hashes.length')
  await until(() => tab.evaluate("'__webglProfilerAgent' in self"))
  await until(async () => {
    const before = await count()
    await new Promise((resolve) => setTimeout(resolve, 2000))
    return (await count()) === before
  })
}

test('it gives savings, and opens no copy', async () => {
  const { tab, finished } = await start('--experiment-seconds', '3')
  expect(await finished).toMatchObject({ status: 0, stdout: expect.stringContaining('without ') })
  expect(folder.reports()[0].why).toMatchObject({ resolution: null, antialiasing: null })
  await expectUnharmed(session, tab, QUERY)
})

test.each(['SIGINT', 'SIGKILL'])('%s in the experiments lets the page go on', async (signal) => {
  const { tab, child, finished } = await start('--experiment-seconds', '100')
  await untilFrozen(tab)
  child.kill(signal)
  expect((await finished).status).toBe(signal === 'SIGINT' ? 130 : null)
  if (signal === 'SIGINT') expect(folder.reports()[0].frames).toBe(30)
  await expectUnharmed(session, tab, QUERY)
})
