/* global startApp */
// `data-auto` chooses its timer by the self-check. Its other tests are in spec/browser.
import { AUTO_PAGE } from '../support/auto.js'
import { launchChromium, useBrowser } from '../support/browser.js'
import { needs } from '../support/needs.js'
import { LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS } from '../support/other-browsers.mjs'
import { overlayOf } from '../support/overlay-app.js'

async function overlayAfterCheck(session) {
  const page = await session.open(AUTO_PAGE)
  await page.evaluate(() => void startApp('game'))
  const { text, shows } = overlayOf(page)
  await shows(/gameDot/)
  return text()
}

describe('SwiftShader', () => {
  const session = useBrowser()

  test('a timer that passes its check gives GPU times', async () => {
    expect(await overlayAfterCheck(session)).toMatch(/GPU\s+[\d.]+ ms[^]*GPU ms/)
  })
})

needs('llvmpipe').describe('llvmpipe', () => {
  const session = useBrowser(() => launchChromium(LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS))

  test('the times of a timer that lies are never shown', async () => {
    expect(await overlayAfterCheck(session)).toMatch(/^CPU times only[^]*timer failed its check/)
  })
})
