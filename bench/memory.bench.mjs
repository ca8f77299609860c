// What counts and memory cost beside the tools that give totals, and our own memory under churn.
/* global createWorkload, inFrames */
import { readFileSync } from 'node:fs'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages, ENGINE_FOLDER } from '../spec/support/engine-pages.mjs'
import { assertSawScene, measureOverhead, prepareScene, SCENES } from './overhead.mjs'
import { withBrowser } from './support.mjs'

const SCENE = `/${ENGINE_FOLDER}/many-draws.html`
const RESOURCES = 100_000

async function openWithPeers(open) {
  const page = await open()
  await page.evaluateOnNewDocument(
    readFileSync(`${ROOT}node_modules/webgl-memory/webgl-memory.js`, 'utf8'),
  )
  await page.goto(new URL(SCENE, page.url()).href)
  await (
    await prepareScene(page)
  ).evaluate(async () => {
    const { default: Stats } = await import('/node_modules/stats-gl/dist/main.js')
    const { gl, engine, render } = window
    const stats = new Stats({ trackGPU: true })
    await stats.init(engine)
    document.body.append(stats.dom)
    const memory = gl.getExtension('GMAN_webgl_memory')
    window.render = () => {
      render()
      stats.update()
      memory.getMemoryInfo()
    }
  })
  return { page, close: () => page.close() }
}

async function openWithUs(open) {
  const page = await prepareScene(await open(SCENE))
  await page.addScriptTag({ url: '/dist/webgl-profiler.js' })
  await page.evaluate(() => {
    window.profiler = new WebGLProfiler(window.gl)
    WebGLProfiler.instrument(window.profiler, { engine: window.engine })
    WebGLProfiler.showOverlay(window.profiler)
    window.profiler.start()
  })
  async function close(frames) {
    assertSawScene(await page.evaluate(() => window.profiler.report()), SCENES[0], frames)
    await page.close()
  }
  return { page, close }
}

/** Runs in the page. Each has a name and a size of its own. */
async function churn(count) {
  const { gl, draw } = (window.workload ??= createWorkload('webgl2', 4))
  if (!window.profiler) {
    window.profiler = new WebGLProfiler(gl, { keepFrames: 20 })
    WebGLProfiler.instrument(window.profiler)
    window.profiler.start()
    window.made = 0
  }
  await inFrames(count / 500, () => {
    for (let index = 0; index < 250; index++) {
      const made = window.made++
      const [texture, buffer] = [gl.createTexture(), gl.createBuffer()]
      texture.__SPECTOR_Metadata = { name: `tile ${made}` }
      gl.bindTexture(gl.TEXTURE_2D, texture)
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 4, 4)
      gl.bindBuffer(gl.COPY_READ_BUFFER, buffer)
      gl.bufferData(gl.COPY_READ_BUFFER, 1 + (made % 5000), gl.STATIC_DRAW)
      gl.deleteTexture(texture)
      gl.deleteBuffer(buffer)
    }
    draw()
  })
}

async function measureChurn(open, result) {
  const page = await open()
  const cdp = await page.createCDPSession()
  async function heapBytesAfter(count) {
    await page.evaluate(churn, count)
    for (let time = 0; time < 3; time++) await cdp.send('HeapProfiler.collectGarbage')
    return (await cdp.send('Runtime.getHeapUsage')).usedSize
  }
  const before = await heapBytesAfter(RESOURCES / 10)
  const after = await heapBytesAfter(RESOURCES)
  const { peakBytes } = (await page.evaluate(() => window.profiler.report())).memory
  if (peakBytes < 5000) throw new Error('It saw none of the resources.')
  result("the page's heap after 100,000 resources came and went / before", after / before, {
    atMost: 1.2,
    detail: `${((after - before) / RESOURCES).toFixed(1)} bytes for each`,
  })
  await page.close()
}

export default function (result) {
  buildEnginePages(ROOT, ['many-draws'])
  return withBrowser(async (open) => {
    await measureChurn(open, result)
    await measureOverhead(
      {
        openPlain: () => openWithPeers(open),
        openProfiled: () => openWithUs(open),
        what: 'instrument() and the overlay',
        against: 'stats-gl and webgl-memory',
        targets: { cpu: 1 },
      },
      result,
    )
  })
}
