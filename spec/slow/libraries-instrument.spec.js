/* global inFrames */
// The adapters of maps and 2D engines under `instrument()`, given the object that users hold.
import { useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { buildEnginePages } from '../support/engine-pages.mjs'
import { rowsUnder } from '../support/rows.js'

const session = useBrowser()

async function open(address) {
  const [name, query] = address.split('?')
  buildEnginePages(ROOT, [name], 'spec/libraries')
  const page = await session.open(`/spec/libraries/build/${name}.html?${query}`)
  for (const url of ['/dist/webgl-profiler.js', '/spec/pages/workload.js']) {
    await page.addScriptTag({ url })
  }
  await page.waitForFunction(() => !!window.gl, { timeout: 60_000 })
  return page
}

test.each([
  ['mapbox-1', 'floods'],
  ['maplibre', 'floods'],
  ['deck?animate', 'storms (polygons-fill)'],
  ['cesium?slow=none', 'Model (kite.gltf)'],
  ['phaser-3?slow=none', 'blur FX on TileSprite (smoke)'],
  ['phaser-4?slow=none', 'blur filter on TileSprite (smoke)'],
  ['pixi-7?slow=none', 'Sprite (smoke.png) and others'],
  ['pixi-8.1?slow=none', 'Sprite (smoke.png) and others'],
  ['pixi-8?slow=none', 'Sprite (smoke.png) and others'],
])('%s gives its names, and makes the same draws as without', async (address, name) => {
  const page = await open(address)
  const found = await page.evaluate(async () => {
    const { gl, engine } = window
    async function record(options) {
      const profiler = new WebGLProfiler(gl)
      const undo = WebGLProfiler.instrument(profiler, options)
      await inFrames(1, () => {})
      profiler.start()
      await inFrames(4, () => {})
      profiler.stop()
      const { scopes } = await profiler.report()
      undo()
      return { draws: scopes[0].draws, names: scopes.map(({ path }) => path.at(-1)) }
    }
    await inFrames(4, () => {})
    return { plain: await record({}), hooked: await record({ engine }), error: gl.getError() }
  })
  expect(found.plain.names).not.toContain(name)
  expect(found.hooked.names).toContain(name)
  expect(found.hooked.draws).toBe(found.plain.draws)
  expect(found.error).toBe(0)
  expect(page.logs.filter((line) => /no hook|deprecat/i.test(line))).toEqual([])
})

// deck.gl and PixiJS 8 keep themselves alive, so spec/instrument has stand-ins for them.
test.each([
  ['phaser-3?slow=none', 'engine.destroy(true)'],
  ['phaser-4?slow=none', 'engine.destroy(true)'],
  ['pixi-7?slow=none', 'engine.destroy(true, true)'],
])('%s, whose classes we hook, can be collected with no undo', async (address, destroy) => {
  const page = await open(address)
  await page.evaluate(async () => {
    const { gl, engine } = window
    const profiler = new WebGLProfiler(gl)
    WebGLProfiler.instrument(profiler, { engine })
    profiler.start()
    await inFrames(4, () => {})
    window.reference = new WeakRef(engine.renderer)
  })
  await page.evaluate(`${destroy}; engine = gl = null`)
  const client = await page.createCDPSession()
  let isAlive = true
  for (let round = 0; round < 20 && isAlive; round++) {
    await page.evaluate(() => inFrames(3, () => {}))
    await client.send('HeapProfiler.collectGarbage')
    isAlive = await page.evaluate(() => !!window.reference.deref())
  }
  expect(isAlive).toBe(false)
})

test('pmndrs postprocessing: the composer stands for its renderer too, and the undo leaves nothing', async () => {
  buildEnginePages(ROOT, ['postprocessing'], 'spec/libraries')
  const page = await session.open('/spec/libraries/build/postprocessing.html')
  await page.addScriptTag({ url: '/dist/webgl-profiler.js' })
  await page.waitForFunction(() => window.composer)
  const { report, isUndone } = await page.evaluate(async () => {
    const { composer, gl } = window
    const { renderer, passes } = composer
    renderer.setAnimationLoop(null)
    const methods = () => [composer, renderer, ...passes].map(({ render }) => render)
    const before = methods()
    const profiler = new WebGLProfiler(gl)
    const undo = WebGLProfiler.instrument(profiler, { engine: composer })
    profiler.start()
    for (let frame = 0; frame < 3; frame++) {
      profiler.beginFrame()
      composer.render()
      profiler.endFrame()
      await new Promise(requestAnimationFrame)
    }
    undo()
    const isUndone = methods().every((method, index) => method === before[index])
    return { report: await profiler.report(), isUndone }
  })
  expect(rowsUnder(report)).toEqual([
    'RenderPass',
    'shadow map (DirectionalLight)',
    'BloomEffect',
    'EffectPass (BloomEffect, SepiaEffect)',
    'EffectPass (SmearEffect)',
    'canvas',
  ])
  expect(isUndone).toBe(true)
})
