// Replays and the browser's GPU process. Each test has a browser of its own, as that process may die.
import { readdirSync } from 'node:fs'
import { attach } from '../../dist/node.cjs'
import { launchChromium } from '../support/browser.js'
import { ROOT, until } from '../support/cli.js'
import { WEBGPU_FLAGS } from '../support/flags.mjs'

/* global worker */
let site, browser
beforeAll(async () => (site = await worker.serveFolder(ROOT)))
afterAll(() => site.close())
afterEach(() => browser.close())

/** Its frame uploads a canvas after drawing with that texture, so every replay must upload it again. */
async function freeze() {
  browser = await launchChromium(WEBGPU_FLAGS)
  const tab = await browser.newPage()
  const profiler = await attach(tab, { timer: 'query', sampling: false, redact: true })
  await tab.goto(`${site.origin}/spec/replay/page.html?scene=webgl&trails&worker`)
  await until(() => tab.workers()[0]?.evaluate('self.hashes?.length > 0'))
  const control = await browser.target().createCDPSession()
  return { frame: await profiler.freeze(), control, realm: tab.workers()[0] }
}

const onLinux = process.platform === 'linux' ? test : test.skip

onLinux('repeated uploads leave it no file handles to run out of', async () => {
  const { frame, control } = await freeze()
  const { processInfo } = await control.send('SystemInfo.getProcessInfo')
  const { id } = processInfo.find(({ type }) => type === 'GPU')
  let most = 0
  const timer = setInterval(() => (most = Math.max(most, readdirSync(`/proc/${id}/fd`).length)), 50)
  await frame.why().finally(() => clearInterval(timer))
  expect(most).toBeGreaterThan(0)
  expect(most).toBeLessThan(500)
})

test('if it dies during the experiments, they end and the page still answers', async () => {
  const { frame, control, realm } = await freeze()
  const asking = frame.why()
  await new Promise((done) => setTimeout(done, 500))
  await control.send('Browser.crashGpuProcess')
  expect((await asking).reports[0].why.notes.join()).toMatch('the context was lost')
  expect(await realm.evaluate('1 + 1')).toBe(2)
})
