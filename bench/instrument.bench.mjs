/* global inFrames, median */
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages, ENGINE_FOLDER } from '../spec/support/engine-pages.mjs'
import { median as middle, ratios, threadMs, withBrowser } from './support.mjs'

const PAGE_SETS = 6
const ROUNDS = 8
const FRAMES = 6
const WARM_FRAMES = 40

async function openScene(open, name) {
  const page = await open(`/${ENGINE_FOLDER}/${name}`)
  for (const url of ['/dist/webgl-profiler.js', '/spec/pages/workload.js'])
    await page.addScriptTag({ url })
  await page.waitForFunction(() => window.gl)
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

/** From the first frame's issue to the last one's pixels. */
async function frameMs(count) {
  const { gl, render } = window
  await new Promise(requestAnimationFrame)
  const startMs = performance.now()
  await inFrames(count, render)
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  return (performance.now() - startMs) / count
}

async function openSide(open, isProfiled) {
  const page = await openScene(open, 'many-draws.html')
  if (isProfiled) {
    await page.evaluate(() => {
      window.profiler = new WebGLProfiler(window.gl)
      WebGLProfiler.instrument(window.profiler, { engine: window.engine })
      window.profiler.start()
    })
  }
  await page.evaluate(frameMs, WARM_FRAMES)
  return page
}

/**
 * Plain pages have never seen a wrapper, and a second plain one shows the noise. One page can be
 * 10% faster than its twin for as long as it lives, so the pages are replaced again and again.
 */
async function measureOverhead(open, result) {
  const [plain, profiled, control] = [0, 1, 2].map(() => ({ wall: [], cpu: [] }))
  const sides = [plain, profiled, control]
  for (let set = 0; set < PAGE_SETS; set++) {
    const order = sides.map((_, index) => sides[(set + index) % sides.length])
    for (const side of order) side.page = await openSide(open, side === profiled)
    for (let round = 0; round < ROUNDS; round++) {
      for (const { page, wall, cpu } of order) {
        await page.bringToFront()
        cpu.push(await threadMs(page, async () => wall.push(await page.evaluate(frameMs, FRAMES))))
      }
    }
    const { scopes } = await profiled.page.evaluate(() => window.profiler.report())
    if (scopes[0].draws !== 2000)
      throw new Error(`A frame had ${scopes[0].draws} draws, not 2,000.`)
    for (const { page } of sides) await page.close()
  }
  for (const [figure, what, atMost] of [
    ['wall', 'frame time', 1.05],
    ['cpu', 'main-thread CPU', 1.15],
  ]) {
    const detail = `${(middle(plain[figure]) / (figure === 'cpu' ? FRAMES : 1)).toFixed(1)} ms a frame without; control ${middle(ratios(control[figure], plain[figure])).toFixed(2)}×`
    result(
      `${what} on 2,000 draws of 20 materials / no profiler`,
      middle(ratios(profiled[figure], plain[figure])),
      { atMost, detail },
    )
  }
}

export default function (result) {
  buildEnginePages(ROOT, ['three', 'many-draws'])
  return withBrowser(async (open) => {
    const page = await openScene(open, 'three.html?still')
    result(
      'top scope / wall-clock time saved by turning it off',
      await page.evaluate(topScopeOverDifference),
      { atLeast: 0.9, atMost: 1.1 },
    )
    await page.close()
    await measureOverhead(open, result)
  })
}
