// What `why` says that a fix would save, over what it saves once it is made.
import { launch, serveFolder, SOFTWARE_FLAGS } from '../.cache/capture.mjs'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { NO_TIMER_FLAGS } from '../spec/support/flags.mjs'
import { LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS } from '../spec/support/other-browsers.mjs'
import { openTimed, timeInTurns } from './stopwatch.mjs'
import { median } from './support.mjs'
import { PLANTED_FOLDER, why } from './why-support.mjs'

const BROWSERS = [
  ['SwiftShader', SOFTWARE_FLAGS],
  ['llvmpipe', LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS],
  ['no timer', NO_TIMER_FLAGS],
]
const PAGES = ['raw.html?shader', 'three.html?textures']
const VIEWPORT = { width: 640, height: 400 }
const ROUNDS = 12

/** The page as it is, without its expensive object, and at half the pixel ratio take turns. */
async function measureFixes(browser, url) {
  const pages = []
  for (const [query, deviceScaleFactor] of [
    ['', 2],
    ['&without', 2],
    ['', 1],
  ])
    pages.push(await openTimed(browser, url + query, { ...VIEWPORT, deviceScaleFactor }))
  const rounds = await timeInTurns(pages, ROUNDS)
  for (const page of pages) await page.browserContext().close()
  const savedMs = (fixed) => median(rounds.map((timesMs) => timesMs[0] - timesMs[fixed]))
  return { frameMs: median(rounds.map(([ms]) => ms)), trueMs: [savedMs(1), savedMs(2)] }
}

/** The shares tell a wrong prediction from a machine whose speed changed in between. */
const partOf = (ms, frameMs) =>
  `${ms.toFixed(1)} ms (${Math.round((ms / frameMs) * 100)}% of the frame)`

export default async function (result) {
  buildEnginePages(ROOT, ['raw', 'three'], PLANTED_FOLDER)
  const site = await serveFolder(ROOT)
  for (const [name, flags, options] of BROWSERS) {
    const executablePath = process.env.CHROME_PATH
    const browser = await launch(flags, { executablePath, pipe: false, ...options })
    for (const page of PAGES) {
      const path = `${PLANTED_FOLDER}/build/${page}`
      const { reports, slowest } = await why(path, [
        ...['--connect', new URL(browser.wsEndpoint()).host],
        ...['--viewport', `${VIEWPORT.width}x${VIEWPORT.height}@2`],
        ...['--top', '1', '--experiment-seconds', '20'],
      ])
      const predictedMs = [slowest.why.savedMs, reports[0].why.resolution.saved.ms]
      const { frameMs, trueMs } = await measureFixes(browser, `${site.origin}/${path}`)
      for (const [index, fix] of ['object removed', 'pixel ratio 1'].entries()) {
        result(`${name}, ${page}: ${fix}`, predictedMs[index] / trueMs[index], {
          atLeast: 0.85,
          atMost: 1.15,
          detail: `predicted ${partOf(predictedMs[index], reports[0].why.frameMs)}, true ${partOf(trueMs[index], frameMs)}`,
        })
      }
    }
    await browser.close()
  }
  site.close()
}
