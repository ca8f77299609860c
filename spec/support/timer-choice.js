/* global startApp */
// What `record` and `data-auto` do once the self-check has judged a browser's timer.
import { AUTO_PAGE } from './auto.js'
import { launchChromium } from './browser.js'
import { overlayOf } from './overlay-app.js'
import { LOOP } from './record.js'

/** Records through --connect, which must leave the browser as it found it. Returns stderr. */
export async function recordIn(folder, flags, options) {
  const browser = await launchChromium(flags, { ...options, pipe: false })
  try {
    const address = new URL(browser.wsEndpoint()).host
    const args = ['--frames', '5', '--timer', 'auto', '--connect', address]
    const result = await folder.record(folder.page(LOOP), ...args)
    expect(result.status).toBe(0)
    expect(await browser.pages()).toHaveLength(1)
    return result.stderr
  } finally {
    await browser.close()
  }
}

export async function overlayAfterCheck(session) {
  const page = await session.open(AUTO_PAGE)
  await page.evaluate(() => void startApp('game'))
  const { text, shows } = overlayOf(page)
  await shows(/gameDot/)
  return text()
}
