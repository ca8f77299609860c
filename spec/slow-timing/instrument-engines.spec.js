/* global inFrames, readCanvas, readGlState */
// `instrument()` under real engines, some with a timer of their own.
import { useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { buildEnginePages, ENGINE_FOLDER } from '../support/engine-pages.mjs'

const session = useBrowser()

beforeAll(() => buildEnginePages(ROOT, ['three', 'three-node', 'babylon', 'playcanvas']))
async function openEngine(name) {
  const page = await session.open(`/${ENGINE_FOLDER}/${name}`)
  for (const url of [
    '/dist/webgl-profiler.js',
    '/spec/pages/workload.js',
    '/spec/pages/gl-state.js',
  ])
    await page.addScriptTag({ url })
  await page.waitForFunction(() => window.gl)
  return page
}

test('pixels and state are the same, only needed calls are wrapped, and the undo leaves nothing', async () => {
  const page = await openEngine('three.html?still')
  const found = await page.evaluate(async () => {
    const { gl, engine, render } = window
    const picture = () => (render(0), [readCanvas(gl), readGlState(gl)])
    const methods = () => Object.getOwnPropertyDescriptors(WebGL2RenderingContext.prototype)
    const natives = methods()
    const changed = () =>
      Object.entries(methods())
        .filter(([name, { value }]) => value !== natives[name].value)
        .map(([name]) => name)
    const hooks = () => [
      Object.getOwnPropertyNames(gl).join(),
      changed().join(),
      engine.renderBufferDirect,
      requestAnimationFrame,
    ]
    picture()
    const [plain, before] = [JSON.stringify(picture()), hooks()]
    const profiler = new WebGLProfiler(gl)
    const undo = WebGLProfiler.instrument(profiler, { engine, detail: 'draw' })
    profiler.start()
    const isSame = plain === JSON.stringify(picture())
    const wrapped = changed()
    undo()
    const isUndone = hooks().every((hook, index) => hook === before[index])
    return { isSame, wrapped, isUndone, report: await profiler.report() }
  })
  expect(found).toMatchObject({ isSame: true, isUndone: true })
  expect(found.wrapped).toContain('drawElements')
  expect(
    found.wrapped.filter((name) =>
      /^(uniform|bindBuffer|vertexAttrib|enable|viewport|drawBuffers)/.test(name),
    ),
  ).toEqual([])
  const mist = found.report.scopes.find(({ path }) => path.join() === 'frame,canvas,mist,mist mesh')
  expect(mist.calls).toBe(3)
})

test.each([
  ['stats-gl', 'three'],
  ["three.js's own timer", 'three-node'],
  ["Babylon.js's own timer", 'babylon'],
  ["PlayCanvas's own timer", 'playcanvas'],
])('%s keeps working', async (_, name) => {
  const page = await openEngine(`${name}.html?timer`)
  const { report, oursMs, theirsMs, error } = await page.evaluate(async () => {
    const { gl, engine } = window
    const profiler = new WebGLProfiler(gl, { warmupFrames: 3 })
    WebGLProfiler.instrument(profiler, { engine })
    profiler.start()
    // An engine may leave a material out until it has compiled, and results lag by any number of frames.
    const oursMs = []
    profiler.onFrame(({ gpuMs, scopes }) => {
      if (scopes.some(({ path }) => path.at(-1) === 'mist')) oursMs.push(gpuMs)
    })
    while (oursMs.length < 5) await inFrames(1, () => {})
    // Results come in order, so from here on, only a query that we answered can set it.
    window.ownTimerMs = 0
    const readings = new Set([0])
    while (readings.size < 6) await inFrames(1, () => readings.add(window.ownTimerMs ?? 0))
    return {
      report: await profiler.report(),
      oursMs,
      theirsMs: [...readings],
      error: gl.getError(),
    }
  })
  expect(Object.values(report.dropped)).toEqual([0, 0, 0, 0])
  const middleOf = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
  const ratio = middleOf(theirsMs) / middleOf(oursMs)
  expect(ratio).toBeGreaterThan(0.2)
  expect(ratio).toBeLessThan(8)
  expect(error).toBe(0)
})
