/* global median */
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages, ENGINE_FOLDER } from '../spec/support/engine-pages.mjs'
import { assertSawScene, measureOverhead, prepareScene, SCENES } from './overhead.mjs'
import { withBrowser } from './support.mjs'

async function openScene(open, name) {
  const page = await prepareScene(await open(`/${ENGINE_FOLDER}/${name}`))
  await page.addScriptTag({ url: '/dist/webgl-profiler.js' })
  return page
}

async function topScopeOverDifference() {
  const { gl, engine, scene, render } = window
  const drain = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  const wallMs = () => {
    const startMs = performance.now()
    render(0)
    drain()
    return performance.now() - startMs
  }
  const profiler = new WebGLProfiler(gl)
  const ratios = []
  for (let round = -3; round < 25; round++) {
    const undo = WebGLProfiler.instrument(profiler, { engine })
    profiler.start()
    wallMs()
    profiler.stop()
    undo()
    const [top] = (await profiler.report()).scopes.sort((a, b) => b.gpuSelfMs.max - a.gpuSelfMs.max)
    const { material } = scene.children.find(
      ({ material }) => material?.name === top.path.at(-1),
    ) ?? { material: {} }
    const withMs = wallMs()
    material.visible = false
    const withoutMs = wallMs()
    material.visible = true
    if (round >= 0) ratios.push(top.gpuMs.max / (withMs - withoutMs))
  }
  return median(ratios)
}

async function openSide(open, scene, isProfiled) {
  const page = await openScene(open, `${scene.name}.html`)
  if (!isProfiled) return { page, close: () => page.close() }
  await page.evaluate(() => {
    window.profiler = new WebGLProfiler(window.gl)
    WebGLProfiler.instrument(window.profiler, { engine: window.engine })
    window.profiler.start()
  })
  async function close(frames) {
    assertSawScene(await page.evaluate(() => window.profiler.report()), scene, frames)
    await page.close()
  }
  return { page, close }
}

/** Runs in the page. */
function stampUs() {
  const [startMs, count] = [performance.now(), 10_000]
  for (let at = 0; at < count; at++)
    console.timeStamp('scope', at, at + 1, 'GPU', 'group', 'primary')
  return ((performance.now() - startMs) * 1000) / count
}

async function measureStamps(page, result) {
  const underPuppeteerUs = await page.evaluate(stampUs)
  await page.mainFrame().client.send('Performance.disable')
  result(
    "a scope's stamp for the Performance panel, while nobody records",
    await page.evaluate(stampUs),
    {
      unit: ' µs',
      detail: `${underPuppeteerUs.toFixed(0)} µs with the Performance domain on, as under puppeteer`,
    },
  )
  await page.close()
}

export default function (result) {
  buildEnginePages(ROOT, ['three', ...SCENES.map(({ name }) => name)])
  return withBrowser(async (open) => {
    await measureStamps(await open('/spec/pages/layers.html?still'), result)
    const page = await openScene(open, 'three.html?still')
    result(
      'top scope / wall-clock time saved by turning it off',
      await page.evaluate(topScopeOverDifference),
      { atLeast: 0.9, atMost: 1.1 },
    )
    await page.close()
    for (const scene of SCENES) {
      const sides = {
        openPlain: () => openSide(open, scene, false),
        openProfiled: () => openSide(open, scene, true),
      }
      const targets = { wall: 1.05, cpu: 1.12 }
      await measureOverhead({ ...sides, what: `instrument(), ${scene.what}`, targets }, result)
    }
  })
}
