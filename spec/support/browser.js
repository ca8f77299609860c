// Real browsers for the tests. `worker` comes from browser-environment.mjs.
/* global worker */
import { ROOT } from './cli.js'

export const launchChromium = (flags, options) => worker.launchChromium(flags, options)

/**
 * A browser for the enclosing tests: one that `start` gives, or else the worker's, which has WebGPU.
 * An uncaught error in any page fails the test.
 */
export function useBrowser(start) {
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
    session.site = await worker.serveFolder(ROOT)
    session.browser = await (start ?? worker.sharedBrowser)()
  })
  afterEach(async () => {
    for (const page of pages.splice(0)) if (!page.isClosed()) await page.close()
    expect(errors.splice(0)).toEqual([])
  })
  afterAll(async () => {
    session.site.close()
    if (start) await session.browser?.close()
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
