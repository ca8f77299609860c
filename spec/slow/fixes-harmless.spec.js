// Trying fixes swaps targets, drops mip levels and reorders draws. The page must not show it afterwards.
import { attach } from '../../dist/node.cjs'
import { useBrowser } from '../support/browser.js'
import { ROOT, until } from '../support/cli.js'
import { buildEnginePages } from '../support/engine-pages.mjs'

const session = useBrowser()
const FAULTS = 'target-size&oversized-texture&antialiasing&draw-order'

/** Runs in the page. The scenes go by their frame's number, so equal pages give equal hashes. */
function hashFrames() {
  const copy = new OffscreenCanvas(480, 270).getContext('2d', { willReadFrequently: true })
  window.hashes = []
  window.afterFrame = () => {
    copy.drawImage(document.querySelector('canvas'), 0, 0)
    const words = new Int32Array(copy.getImageData(0, 0, 480, 270).data.buffer)
    window.hashes.push(words.reduce((hash, word) => (hash * 31 + word) | 0))
  }
}

test.each(['raw', 'webgpu'])('%s goes on as a page that nobody has touched', async (name) => {
  buildEnginePages(ROOT, [name], 'spec/fixes')
  const path = `/spec/fixes/build/${name}.html?${FAULTS}`
  const hashesOf = async (tab, count) => {
    await until(() => tab.evaluate(`hashes.length >= ${count}`))
    return tab.evaluate(`hashes.slice(0, ${count})`)
  }
  let profiler
  const tab = await session.open(path, async (page) => {
    profiler = await attach(page, { timer: 'query', sampling: false })
    await page.evaluateOnNewDocument(hashFrames)
  })
  await hashesOf(tab, 2)
  const frame = await profiler.freeze()
  const [report] = (await frame.why()).reports
  await frame.resume()
  const hashes = await hashesOf(tab, (await tab.evaluate('hashes.length')) + 3)
  await profiler.detach()
  await tab.close()
  expect(report.findings.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['oversized-texture', 'draw-order']),
  )
  const plain = await session.open(path, (page) => page.evaluateOnNewDocument(hashFrames))
  expect(hashes).toEqual(await hashesOf(plain, hashes.length))
  expect(new Set(hashes).size).toBe(hashes.length)
})
