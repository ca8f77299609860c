// Whether a frozen frame replays exactly, leaves its page unharmed, and shows a small saving.
import { readdirSync } from 'node:fs'
import { launch, serveFolder } from '../.cache/capture.mjs'
import { attach } from '../dist/node.mjs'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { WEBGPU_FLAGS } from '../spec/support/flags.mjs'
import { why } from './why-support.mjs'

const LIBRARIES = 'spec/libraries'
const SIMULATIONS = ['webgl', 'webgl&webgl1', 'webgl&trails', 'webgpu']
const NEXT_FRAMES = 30
const TRIALS = 20

async function withPage(browser, url, use) {
  const page = await browser.newPage()
  const profiler = await attach(page, { sampling: false })
  await page.goto(url)
  return use(page, profiler).finally(() => page.close())
}

/** `REPLAY_APPS` adds the addresses of other apps, with spaces between them. */
async function replayPages(result, browser, origin) {
  const pages = readdirSync(ROOT + LIBRARIES).flatMap(
    (file) => /^(.*)\.jsx?$/.exec(file)?.[1] ?? [],
  )
  buildEnginePages(ROOT, pages, LIBRARIES)
  const groups = {
    'library pages': pages.map((page) => `${origin}/${LIBRARIES}/build/${page}.html?animate`),
    'other apps': process.env.REPLAY_APPS?.split(' ') ?? [],
  }
  for (const [name, urls] of Object.entries(groups).filter(([, urls]) => urls.length > 0)) {
    const refusals = []
    for (const url of urls) {
      await withPage(browser, url, async (page, profiler) => {
        await page.waitForNetworkIdle()
        // A page that draws on demand needs some input.
        let width = 800
        const resizing = setInterval(
          () => page.setViewport({ width: ++width, height: 600 }).catch(() => {}),
          3000,
        )
        await profiler.freeze().finally(() => clearInterval(resizing))
      }).catch(({ message }) => refusals.push(`${url.replace(origin, '')}: ${message}`))
    }
    // These two are true of the page itself.
    const faults = refusals.filter((text) => !/is blank|the same way twice/.test(text))
    result(
      `${name} whose replay is equal, or has a true reason, of ${urls.length}`,
      urls.length - faults.length,
      {
        unit: '',
        atLeast: urls.length,
        detail: refusals.join('; '),
      },
    )
  }
}

async function compareNextFrames(result, browser, origin) {
  let differing = 0
  for (const scene of SIMULATIONS) {
    const url = `${origin}/spec/replay/page.html?scene=${scene}`
    const hashesOf = async (page, count) => {
      await page.waitForFunction(`self.hashes?.length >= ${count}`)
      return page.evaluate(`hashes.slice(0, ${count})`)
    }
    const afterFreeze = await withPage(browser, url, async (page, profiler) => {
      await hashesOf(page, 5)
      const frame = await profiler.freeze()
      await frame.why()
      await frame.resume()
      return hashesOf(page, (await page.evaluate('hashes.length')) + NEXT_FRAMES)
    })
    const plain = await withPage(browser, url, (page) => hashesOf(page, afterFreeze.length))
    differing += plain.filter((hash, frame) => hash !== afterFreeze[frame]).length
  }
  result('frames of four simulations that differ from a run with no freeze', differing, {
    unit: '',
    atMost: 0,
  })
}

async function findSmallScope(result) {
  const ratios = []
  while (ratios.length < TRIALS) {
    const [report] = (await why('spec/why/twentieth.html', ['--no-copies'])).reports
    const small = report.scopes.find(({ path }) => path.at(-1) === 'Small')
    ratios.push(small.why.savedMs / report.why.frameMs / 0.05)
  }
  const close = ratios.filter((ratio) => Math.abs(ratio - 1) <= 0.2)
  result(`a scope of 5% of the frame, measured within a fifth, of ${TRIALS}`, close.length, {
    unit: '',
    atLeast: 18,
    detail: ratios.map((ratio) => ratio.toFixed(2)).join(' '),
  })
}

export default async function (result) {
  const site = await serveFolder(ROOT)
  const browser = await launch(WEBGPU_FLAGS, { executablePath: process.env.CHROME_PATH })
  await replayPages(result, browser, site.origin)
  await compareNextFrames(result, browser, site.origin)
  await browser.close()
  site.close()
  await findSmallScope(result)
}
