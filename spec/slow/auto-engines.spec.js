// `data-auto` on pages that bundle an engine.
import { readFileSync, writeFileSync } from 'node:fs'
import { hideTimer } from '../support/auto.js'
import { useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { buildEnginePages } from '../support/engine-pages.mjs'
import { overlayOf } from '../support/overlay-app.js'

const session = useBrowser()

test.each([
  ['three', /shadow map \(DirectionalLight\)/],
  ['babylon', /curtain|GlowLayer/],
  ['pixi-8', /Sprite \(smoke.png\)/],
  ['maplibre', /floods/],
  ['playcanvas', /shadow map \(directional light\)/],
  ['phaser-4', /Sprite \(coin\)/],
])('%s, bundled and with no global, gives its names', async (name, pattern) => {
  buildEnginePages(ROOT, [name], 'spec/libraries')
  const path = `/spec/libraries/build/${name}`
  const tag = '<script src="/dist/webgl-profiler.js" data-auto></script>'
  const noGlobal = "<script>Object.defineProperty(window, 'engine', { set() {} })</script>"
  const plain = readFileSync(`${ROOT}${path}.html`, 'utf8')
  writeFileSync(`${ROOT}${path}.auto.html`, plain.replace('<link', `${tag}${noGlobal}<link`))
  const page = await session.open(`${path}.auto.html`, hideTimer)
  await overlayOf(page).shows(pattern)
  expect(await page.evaluate(() => ['_gl', 'painter'].some((key) => key in {}))).toBe(false)
})
