// What `webgl-profiler/node` does before it has a browser.
import { spawnSync } from 'node:child_process'
import { attach } from '../../dist/node.cjs'
import { ROOT } from '../support/cli.js'

/** As Playwright's is in Firefox and WebKit. */
const pageWithoutProtocol = () => ({
  url: () => 'about:blank',
  isClosed: () => false,
  mainFrame() {},
  on() {},
  off() {},
  context: () => ({
    browser: () => null,
    newCDPSession: () => Promise.reject(new Error('CDP session is only available in Chromium')),
  }),
})

test('it loads neither puppeteer nor Playwright, until a function needs a browser of its own', () => {
  const program = `require('webgl-profiler/node'); console.log(Object.keys(require.cache).join('\\n'))`
  const { stdout } = spawnSync(process.execPath, ['-e', program], { cwd: ROOT, encoding: 'utf8' })
  expect(stdout).toContain('node.cjs')
  expect(stdout).not.toMatch(/node_modules.@?(puppeteer|playwright)/)
})

test.each([
  [undefined, 'not undefined'],
  ['http://localhost', 'not a string'],
  [Promise.resolve(), 'not a promise. Await it first'],
  [new (class Browser {})(), 'not an object of the class Browser'],
])('%p is no page', async (value, words) => {
  await expect(attach(value)).rejects.toThrow(`needs a puppeteer or Playwright page, ${words}`)
})

test.each([
  [{ detail: 'all' }, "detail must be 'pass' or 'material' or 'draw', not 'all'"],
  [{ timeoutMs: 0 }, 'timeoutMs must be a number above 0'],
  [{ timeout: 5 }, "no option 'timeout'"],
  [null, 'must be an object, not null'],
])('the options %j are refused', async (options, words) => {
  await expect(attach(pageWithoutProtocol(), options)).rejects.toThrow(words)
})

test('a page of another browser is told what to do, each time', async () => {
  const page = pageWithoutProtocol()
  for (const attempt of [() => attach(page), () => attach(page)]) {
    await expect(attempt()).rejects.toThrow(/Chrome, Chromium or Edge.*Firefox and WebKit, skip/)
  }
})
