import { midRecording } from '../support/mid-recording.js'
import { LOOP, pathsOf, useRecorder } from '../support/record.js'

const folder = useRecorder()

test('iframes and workers are recordings of their own, with the same names in every run', async () => {
  folder.page(LOOP, { name: 'inner.html' })
  folder.write('thread.js', `importScripts('workload.js'); ${LOOP}`)
  const page = folder.page(`
    document.createElement('canvas').getContext('webgl')
    ${LOOP}; gl.canvas.id = 'main'
    new Worker('thread.js')
    // Another site, and so another process.
    document.body.appendChild(document.createElement('iframe')).src = location.href.replace('127.0.0.1', 'localhost').replace('page', 'inner')`)
  const { status, stderr } = await folder.record(page, '--frames', '20', '--runs', '2')
  expect(stderr).toMatch(/software renderer.*rank differently/)
  expect(status).toBe(0)
  const reports = folder.reports()
  const names = ['canvas #main', 'iframe inner.html canvas 1', 'worker thread.js canvas 1']
  expect(reports.map(({ name }) => name).sort()).toEqual(
    names.flatMap((name) => [`GPU ${name} (run 1)`, `GPU ${name} (run 2)`]),
  )
  for (const report of reports) {
    expect(report).toMatchObject({ frames: 20, timer: 'query' })
    expect(report.warmupFrames).toBeGreaterThanOrEqual(3)
    expect(pathsOf(report)).toEqual(pathsOf(reports[0]))
  }
  expect(folder.run(['validate', '--strict', 'out.json']).status).toBe(0)
})

test("a page's own scopes are kept under a strict policy, and its own profiler keeps working", async () => {
  const head = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; require-trusted-types-for 'script'"><script src="library.js"></script>`
  const page = folder.page(
    `const { gl, draw } = createWorkload('webgl2', 32)
    const profiler = new WebGLProfiler(gl)
    profiler.onFrame(({ gpuMs }) => (window.ownFrames += gpuMs > 0))
    profiler.start()
    inFrames(Infinity, () => (profiler.beginFrame(), profiler.withContext('my pass', draw), profiler.endFrame()))`,
    { head },
  )
  folder.write(
    'watch.mjs',
    'export default async (page) => { await page.evaluate("ownFrames = 0"); while ((await page.evaluate("ownFrames")) < 20); }',
  )
  expect((await folder.record(page, '--script', 'watch.mjs')).status).toBe(0)
  const [report] = folder.reports()
  expect(pathsOf(report).slice(0, 3)).toEqual([
    'frame',
    'frame > my pass',
    'frame > my pass > canvas',
  ])
  expect(Object.values(report.dropped)).toEqual([0, 0, 0, 0])
})

test('WebGPU is found in a worker, with encoders made a frame ahead, beside a lost probe context', async () => {
  folder.write(
    'thread.js',
    `importScripts('workload.js', 'passes.js')
    createPasses(64).then(({ device, pass }) => {
      let encoder = device.createCommandEncoder()
      inFrames(Infinity, () => {
        pass(encoder, 1, { label: 'main' })
        device.queue.submit([encoder.finish()])
        encoder = device.createCommandEncoder()
      })
    })`,
  )
  const page = folder.page(
    "createWorkload().gl.getExtension('WEBGL_lose_context').loseContext(); new Worker('thread.js')",
  )
  expect((await folder.record(page, '--seconds', '3')).status).toBe(0)
  expect(folder.reports().map(pathsOf)).toEqual([['frame', 'frame > main']])
})

test('Ctrl-C keeps every frame until then', async () => {
  const { later, expectBrowserGone } = midRecording(folder)
  // Slow frames, so that several are still on the GPU.
  const page = folder.page(`const { draw, drawsFor } = createWorkload('webgl2', 128)
    const draws = drawsFor(40)
    inFrames(Infinity, (frame) => (draw(draws), (window.drawn = frame + 1)))`)
  const script = later(
    `writeFileSync('drawn', String(await page.evaluate('drawn')))
    process.kill(process.pid, 'SIGINT')`,
    10,
  )
  expect(await folder.record(page, '--frames', '9999', '--script', script)).toMatchObject({
    status: 130,
    stderr: expect.stringContaining('interrupted'),
  })
  const [{ frames, warmupFrames }] = folder.reports()
  const { wholeFrames = [] } = folder.readJson('out.json').profiles[0].webglProfiler
  expect(frames + warmupFrames + wholeFrames.length).toBeGreaterThanOrEqual(
    Number(folder.read('drawn')),
  )
  await expectBrowserGone()
})
