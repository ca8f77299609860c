// Times the frames of pages that have no profiler, by the wall clock.
import { median } from './support.mjs'

const TURN_FRAMES = 5

/** Runs in the page. Once that has a `gl` or a `drain()`, it draws only when `timeFrame()` is called. */
function installStopwatch() {
  const request = requestAnimationFrame
  const waiting = []
  window.isTimed = () => Boolean(window.drain ?? window.gl)
  window.requestAnimationFrame = (callback) =>
    window.isTimed() ? waiting.push(callback) : request(callback)
  const drain = ({ gl } = window) =>
    window.drain?.() ?? gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  window.timeFrame = async () => {
    const timeMs = await new Promise(request)
    await drain()
    const startMs = performance.now()
    for (const callback of waiting.splice(0)) callback(timeMs)
    await drain()
    return performance.now() - startMs
  }
}

/** Close its browser context afterwards. */
export async function openTimed(browser, url, viewport) {
  const page = await (await browser.createBrowserContext()).newPage()
  await page.setViewport(viewport)
  await page.evaluateOnNewDocument(installStopwatch)
  await page.goto(url)
  await page.waitForFunction('isTimed()', { polling: 100 })
  return page
}

/** For each round, each page's median frame. */
export async function timeInTurns(pages, count) {
  const rounds = []
  while (rounds.length < count) {
    const timesMs = []
    for (const page of pages) {
      const framesMs = []
      while (framesMs.length < TURN_FRAMES) framesMs.push(await page.evaluate('timeFrame()'))
      timesMs.push(median(framesMs))
    }
    rounds.push(timesMs)
  }
  return rounds
}
