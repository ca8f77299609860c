// Drives the extension as its user does, for the tests and the benchmark.

export const EXTENSION_LAUNCH = { enableExtensions: true, defaultViewport: null }

/** Clicks the extension's button on the page's tab, and gives the side panel that opens. */
export async function openPanel(page, extensionId) {
  const browser = page.browser()
  const earlier = browser.targets()
  await page.bringToFront()
  await page.triggerExtensionAction((await browser.extensions()).get(extensionId))
  const target = await browser.waitForTarget(
    (each) => each.url().includes('/panel.html') && !earlier.includes(each),
  )
  const panel = await target.asPage()
  await panel.waitForSelector('.panel')
  const text = (selector = 'main') => panel.$eval(selector, ({ innerText }) => innerText)
  const waitUntil = (...args) =>
    panel
      .waitForFunction(args[0], { polling: 50, timeout: 90_000 }, ...args.slice(1))
      .catch(async (error) => {
        throw new Error(`The panel reads: ${await text()}`, { cause: error })
      })
  return Object.assign(panel, {
    text,
    press: (label, within = '') =>
      panel.locator(`${within} :is(button, a)::-p-text(${label})`).click(),
    reaches: (stage) =>
      waitUntil((stage) => document.querySelector('main').dataset.stage === stage, stage),
    shows: ({ source }, selector = 'main') =>
      waitUntil(
        (source, selector) =>
          RegExp(source).test(document.querySelector(selector)?.innerText ?? ''),
        source,
        selector,
      ),
    /** The newest profile that is kept. */
    saved: () =>
      panel.evaluate(async () => {
        const [{ id }] = JSON.parse(localStorage.reports)
        const handle = await (await navigator.storage.getDirectory()).getFileHandle(`${id}`)
        return JSON.parse(await (await handle.getFile()).text())
      }),
    leave: () => panel.evaluate(() => void setTimeout(() => window.close())),
  })
}
