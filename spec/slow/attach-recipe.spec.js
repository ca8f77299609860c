// Runs the recipe of docs/ci.md as it is written there, and other programs that use the package.
import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { findBrowser, serveFolder } from '../../lib/node/index.js'
import { launchChromium } from '../support/browser.js'
import { ROOT, useFolder } from '../support/cli.js'

const folder = useFolder()
const manual = readFileSync(join(ROOT, 'docs/ci.md'), 'utf8')
const [, recipe] = /```js\n(\/\/ gpu\.test\.mjs[^]*?)```/.exec(manual)

let site
beforeAll(async () => (site = await serveFolder(ROOT)))
afterAll(() => site.close())
beforeEach(() => {
  mkdirSync(folder.path('node_modules'))
  symlinkSync(ROOT, folder.path('node_modules/webgl-profiler'), 'junction')
  for (const name of ['playwright-core', 'puppeteer-core']) {
    symlinkSync(join(ROOT, 'node_modules', name), folder.path(`node_modules/${name}`), 'junction')
  }
})

/** A program that doesn't exit by itself has no status. */
async function runNode(args, query = '') {
  const APP_URL = `${site.origin}/spec/pages/map-panel.html?${query}`
  const env = { ...process.env, APP_URL, CHROME_PATH: await findBrowser() }
  return new Promise((done) => {
    const options = { cwd: folder.root, env, timeout: 100_000 }
    const child = execFile(process.execPath, args, options, (_, stdout, stderr) =>
      done({ status: child.exitCode, output: stdout + stderr }),
    )
  })
}

test.each([
  ['a healthy page', '', 0, /pass 1/],
  ['a page over its budget', 'draws=51', 1, /51 draws a frame, over the budget of 50/],
  ['a page that leaks', 'leak', 1, /keeps growing.*10 textures.*map-panel.html:23/],
])('the recipe on %s', async (_, query, status, pattern) => {
  const result = await runNode(['--test', folder.write('gpu.test.mjs', recipe)], query)
  expect(result).toEqual({ status, output: expect.stringMatching(pattern) })
  expect(folder.run(['validate', 'test-results/map.speedscope.json']).status).toBe(0)
})

test('every click on a page that draws on demand counts', async () => {
  const program = `import { chromium } from 'playwright-core'
    import { attach } from 'webgl-profiler/node'
    const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']
    const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args })
    const page = await browser.newPage()
    const profiler = await attach(page, { timer: 'query', redact: true })
    await page.goto(new URL('blank.html', process.env.APP_URL).href)
    await page.evaluate(async () => {
      const { draw } = createWorkload('webgl2', 2)
      window.drawFrame = (count) => inFrames(1, () => { for (let n = 0; n < count; n++) draw() })
      await drawFrame(1)
    })
    await profiler.start()
    for (const count of [500, 10]) await page.evaluate((count) => drawFrame(count), count)
    const [{ frames, scopes }] = (await profiler.stop()).reports
    const { draws } = scopes.find(({ path }) => path.join() === 'frame').counts
    console.log(frames + ' frames of ' + draws + ' draws')
    await browser.close()`
  expect(await runNode([folder.write('clicks.mjs', program)])).toEqual({
    status: 0,
    output: expect.stringContaining('2 frames of 255 draws'),
  })
})

test.each([
  ['pause attach load animate', 10],
  ['attach pause load animate', 10],
  ['attach load animate pause', 0],
])("a test that steps Playwright's clock gets real times: %s", async (order, leastFrames) => {
  const program = `import { chromium } from 'playwright-core'
      import { attach } from 'webgl-profiler/node'
      const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']
      const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args })
      const page = await browser.newPage()
      let profiler
      const steps = {
        pause: () => page.clock.pauseAt(Date.now() + 1e6),
        attach: async () => (profiler = await attach(page, { timer: 'query', redact: true })),
        load: () => page.goto(new URL('blank.html', process.env.APP_URL).href),
        animate: () => page.evaluate(() => {
          const { draw } = createWorkload('webgl2', 2)
          requestAnimationFrame(function tick() {
            for (let n = 0; n < 3; n++) draw()
            requestAnimationFrame(tick)
          })
        }),
      }
      for (const step of '${order}'.split(' ')) await steps[step]()
      await page.clock.runFor(160)
      await profiler.start()
      await page.clock.runFor(320)
      console.log(JSON.stringify((await profiler.stop()).reports))
      await browser.close()`
  const { status, output } = await runNode([folder.write('stepped.mjs', program)])
  expect({ status, output }).toMatchObject({ status: 0 })
  const [{ frames, outliers, dropped, scopes, notes }] = JSON.parse(output)
  expect(frames + outliers).toBeGreaterThanOrEqual(leastFrames)
  expect(dropped.invalid).toBe(0)
  expect(scopes[0].counts.draws % 3).toBe(0)
  expect(scopes[0].gpuMs.median).toBeGreaterThan(0)
  expect(notes[0]).toContain("The test's clock paced the frames")
})

test('a program that leaves its browser while recording can still exit', async () => {
  const browser = await launchChromium(undefined, { pipe: false })
  const program = `const { attach } = require('webgl-profiler/node')
    async function main() {
      const browserWSEndpoint = '${browser.wsEndpoint()}'
      const browser = await require('puppeteer-core').connect({ browserWSEndpoint })
      const page = await browser.newPage()
      await page.goto(process.env.APP_URL)
      await (await attach(page)).detach()
      const profiler = await attach(page)
      await profiler.start()
      await browser.disconnect()
      await profiler.stop().catch(({ message }) => console.log(message))
    }
    main()`
  const result = await runNode([folder.write('leave.cjs', program)]).finally(() => browser.close())
  expect(result).toEqual({ status: 0, output: expect.stringContaining('closed or disconnected') })
})
