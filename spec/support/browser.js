// Real browsers for the tests in spec/browser and spec/timing.
import { findBrowser, launch, serveFolder, SOFTWARE_FLAGS } from '../../lib/node/index.js'
import { ROOT } from './cli.js'

export async function launchChromium(flags = SOFTWARE_FLAGS, options = {}) {
  const executablePath = await findBrowser()
  if (!executablePath) throw new Error('These tests need Chrome or Chromium. "npm test" gets one.')
  return launch(flags, { executablePath, ...options })
}

/** One browser for the enclosing tests. An uncaught error in any page fails the test. */
export function useBrowser(start = launchChromium) {
  const pages = []
  const errors = []
  const session = {
    async open(path = '/spec/pages/blank.html', prepare = () => {}) {
      const page = await session.browser.newPage()
      pages.push(page)
      page.logs = []
      page.on('console', (message) => page.logs.push(message.text()))
      page.on('pageerror', (error) => errors.push(error.message))
      await prepare(page)
      await page.goto(new URL(path, session.site.origin).href)
      return page
    },
    errors,
  }
  beforeAll(async () => {
    session.site = await serveFolder(ROOT)
    session.browser = await start()
  })
  afterEach(async () => {
    for (const page of pages.splice(0)) if (!page.isClosed()) await page.close()
    expect(errors.splice(0)).toEqual([])
  })
  afterAll(async () => {
    session.site.close()
    await session.browser?.close()
  })
  return session
}

/** For `session.open`, where a test needs an example's passes but not its pixels. */
export function shrinkCanvases(page) {
  return page.evaluateOnNewDocument(() => {
    const { getContext } = HTMLCanvasElement.prototype
    HTMLCanvasElement.prototype.getContext = function (type, options) {
      if (type === 'webgl2') Object.assign(this, { width: 64, height: 36 })
      return getContext.call(this, type, options)
    }
  })
}
