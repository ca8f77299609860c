// What noting where each object is made adds to the loading of a page that makes very many.
import { readFileSync } from 'node:fs'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages, ENGINE_FOLDER } from '../spec/support/engine-pages.mjs'
import { median, withBrowser } from './support.mjs'

const PAIRS = 15
const SETTINGS = { detail: 'material', timer: 'query', checked: null }

export default async function (result) {
  buildEnginePages(ROOT, ['three-crowd'])
  const agent = `${readFileSync(`${ROOT}dist/agent.js`)}\nagent.installAgent(${JSON.stringify(SETTINGS)}, false)`
  await withBrowser(async (_, browser, origin) => {
    async function loadMs(isProfiled) {
      const context = await browser.createBrowserContext()
      const page = await context.newPage()
      if (isProfiled) await page.evaluateOnNewDocument(`(() => { ${agent} })()`)
      await page.goto(`${origin}/${ENGINE_FOLDER}/three-crowd.html`)
      const ms = await page.evaluate('loadedMs')
      await context.close()
      return ms
    }
    const pairs = []
    while (pairs.length < PAIRS) pairs.push([await loadMs(true), await loadMs(false)])
    result(
      'Loading 100,000 meshes, over the same with no profiler',
      median(pairs.map(([a, b]) => a / b)),
      {
        atMost: 1.1,
        detail: `${median(pairs.map(([, ms]) => ms)).toFixed(0)} ms without`,
      },
    )
  })
}
