// What `attach(page)`, as it is built, must do on the pages of any library.
import { attach } from '../../dist/node.cjs'
import { useBrowser } from './browser.js'
import { ROOT, until, useFolder } from './cli.js'
import { buildEnginePages } from './engine-pages.mjs'
import { lineOf } from './libraries.js'
import { listChanges, rememberPage } from './untouched.js'

export const PANEL = '/spec/pages/map-panel.html'
const THREE = '/spec/libraries/build/three.html'
const CONES = 'MeshStandardMaterial (ConeGeometry)'
/** No self-check, which on a busy machine may distrust an honest timer, and no pictures. */
export const QUICK = { timer: 'query', redact: true }

export const frameOf = ({ scopes }) => scopes.find(({ path }) => path.join() === 'frame')
const drawFrames = (page, count) =>
  page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame)
  }, count)

/** Silences `console.warn`, whose calls are then in `console.warn.mock`. */
export function useWarnings() {
  beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}))
  afterEach(() => console.warn.mockRestore())
}

/** `launch` starts the library's browser, by default puppeteer's. */
export function testAttach(launch) {
  beforeAll(() => buildEnginePages(ROOT, ['three'], 'spec/libraries'))
  const folder = useFolder()
  const session = useBrowser(launch)
  async function openAttached(path) {
    let profiler
    const page = await session.open(path, async (blank) => (profiler = await attach(blank, QUICK)))
    return { page, profiler }
  }

  test('a context that is lost beside a sound one rejects stop(), with the capture', async () => {
    const { page, profiler } = await openAttached('/spec/pages/blank.html')
    await page.addScriptTag({ url: '/spec/pages/workload.js' })
    await page.evaluate(`window.views = [0, 1].map(() => createWorkload('webgl2', 4))
      void inFrames(Infinity, () => views.forEach(({ draw }) => draw()))`)
    await drawFrames(page, 2)
    await page.evaluate("views[1].gl.getExtension('WEBGL_lose_context').loseContext()")
    await drawFrames(page, 2)
    await profiler.start()
    await drawFrames(page, 2)
    const { message, capture } = await profiler.stop().catch((error) => error)
    expect(message).toBe('stop(): the canvas 2 could not be recorded. Its GPU context was lost.')
    expect(capture.reports).toMatchObject([{ errors: [{ stack: [] }] }])
  })

  test('a page that has loaded gives names and lines, and is left as it was', async () => {
    const page = await session.open(THREE)
    await drawFrames(page, 2)
    await page.evaluate(rememberPage)
    const profiler = await attach(page, QUICK)
    expect(await page.evaluate(listChanges)).toContain('WebGL2RenderingContext.drawElements')
    await profiler.start()
    await drawFrames(page, 1)
    const { reports } = await profiler.stop()
    await profiler.detach()

    expect(reports).toHaveLength(1)
    const cones = reports[0].scopes.find(({ path }) => path.join() === `frame,canvas,${CONES}`)
    expect(cones).toMatchObject({ presence: 1, counts: { draws: 16 } })
    expect(cones.stack[0].line).toBe(lineOf('three.js', 'renderer.render('))
    expect([cones.madeAt, reports[0].notes.join()]).toEqual([
      null,
      expect.stringContaining('Reload'),
    ])
    expect(reports[0].memory.isPartial).toBe(true)
    expect(await page.evaluate(listChanges)).toEqual([])
    await page.goto(session.site.origin + PANEL)
    expect(await page.evaluate('String(gl.drawArrays)')).toContain('[native code]')
  })

  test('memory is whole for a context that is made after it, whatever the age of the canvas', async () => {
    const page = await session.open()
    await page.evaluate(() => {
      const canvasOf = (id) => Object.assign(document.createElement('canvas'), { id })
      window.canvases = ['old', 'unused'].map(canvasOf)
      window.canvasOf = canvasOf
      document.body.append(window.canvases[1])
      // Out of the document. With nothing bound only the clock could tell, as spec/page checks.
      const gl = window.canvases[0].getContext('webgl2')
      gl.bindTexture(gl.TEXTURE_2D, (window.kept = gl.createTexture()))
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 64, 64)
    })
    const profiler = await attach(page, QUICK)
    await profiler.start()
    await page.evaluate(() => {
      const contexts = [...window.canvases, window.canvasOf('new')].map((canvas) =>
        canvas.getContext('webgl2'),
      )
      requestAnimationFrame(function tick() {
        for (const gl of contexts) gl.clear(gl.COLOR_BUFFER_BIT)
        requestAnimationFrame(tick)
      })
    })
    await drawFrames(page, 8)
    const { reports } = await profiler.stop()
    await profiler.detach()
    expect(reports.map(({ name, memory }) => [name.split('#')[1], memory.isPartial])).toEqual([
      ['old', true],
      ['unused', false],
      ['new', false],
    ])
  })

  test('each recording has its own frames, and all have the whole memory', async () => {
    const { page, profiler } = await openAttached(`${PANEL}?still&leak`)
    await page.waitForFunction('frames === 1')
    for (const [draws, clicks, textures] of [
      [5, 2, 2],
      [7, 1, 3],
    ]) {
      await page.evaluate(`draws = ${draws}`)
      await profiler.start()
      for (let click = 0; click < clicks; click++) {
        await drawFrames(page, 1)
        await page.click('#open-map')
      }
      const capture = await profiler.stop()
      await capture.save(folder.path('redacted.speedscope.json'))
      expect(folder.read('redacted.speedscope.json')).not.toMatch(/gl_FragColor|base64/)
      const [report] = capture.reports
      expect(frameOf(report)).toMatchObject({ counts: { draws } })
      expect(frameOf(report).stack[0]).toMatchObject({ function: 'drawMap' })
      expect(report.memory.isPartial).toBe(false)
      expect(report.memory.resources[0]).toMatchObject({
        count: textures,
        stack: [{ function: 'openMap' }],
      })
    }

    await profiler.start()
    await expect(profiler.stop()).rejects.toThrow(/^stop\(\): nothing drew/)
  })

  test('it records loading, a worker and an iframe of another site, but no second document', async () => {
    const page = await session.open()
    const profiler = await attach(page, QUICK)
    await profiler.start()
    await page.goto(`${session.site.origin + PANEL}?token=hush`)
    await page.evaluate(async (path) => {
      const script = `importScripts('${origin}/spec/pages/workload.js')
        const { draw } = createWorkload('webgl2', 8)
        let count = 0
        setInterval(() => (draw(2), self.__webglProfilerAgent && ++count === 3 && postMessage(0)), 20)`
      const worker = new Worker(URL.createObjectURL(new Blob([script])))
      const iframe = document.body.appendChild(document.createElement('iframe'))
      iframe.src = `http://localhost:${location.port}${path}?draws=4`
      await Promise.all([
        new Promise((done) => (worker.onmessage = done)),
        new Promise((done) => (iframe.onload = done)),
      ])
    }, PANEL)
    const iframe = await until(() => page.frames().find((each) => each.url().includes('draws=4')))
    await iframe.waitForFunction('frames > 2')
    const { reports } = await profiler.stop()
    const drawsIn = (pattern) => frameOf(reports.find(({ name }) => pattern.test(name))).draws
    expect([/GPU canvas/, /worker/, /iframe/].map(drawsIn)).toEqual([3, 2, 4])

    await profiler.start()
    await page.reload()
    const error = await profiler.stop().catch((thrown) => thrown)
    expect(error.message).toMatch(
      /navigated to http.*map-panel.html\?… while it was being recorded/,
    )
    await profiler.start()
    expect(frameOf((await profiler.stop()).reports[0]).draws).toBe(3)
  })

  test('calls out of order, and a page that closes, are told of', async () => {
    const { page, profiler } = await openAttached(PANEL)
    await expect(attach(page)).rejects.toThrow('already has a profiler')
    await expect(profiler.stop()).rejects.toThrow('not recording. Call start() first')
    const starting = profiler.start()
    await expect(profiler.stop()).rejects.toThrow('start() has not finished')
    await starting
    await expect(profiler.start()).rejects.toThrow('recording already')
    await profiler.detach()
    await profiler.detach()
    await expect(profiler.stop()).rejects.toThrow('has been detached')

    const second = await attach(page, QUICK)
    await second.start()
    await page.close()
    await expect(second.stop()).rejects.toThrow('stop(): the page was closed')
    await second.detach()
    await expect(attach(page)).rejects.toThrow('attach(): the page was closed')
  })
}
