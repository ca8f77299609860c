// Stacks under instrument(), which must hold none of our frames however we were loaded.
import { readFileSync } from 'node:fs'
import { buildSync } from 'esbuild'
import { minify } from 'terser'
import { useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { FRAGMENT, GL_SETUP, lineIn, useSite } from '../support/code-site.js'
import { needs } from '../support/needs.js'
import { launchFirefox } from '../support/other-browsers.mjs'

const site = useSite()
/** Methods keep their names in a minifier. We wrap the engine's, and the tick's callback. */
const APP = `${GL_SETUP.replace('new OffscreenCanvas(4, 4)', "document.createElement('canvas')")}
gl.useProgram(link('${FRAGMENT}'))
const engine = {
  getContext: () => gl,
  renderBufferDirect() {
    gl.drawArrays(gl.TRIANGLES, 0, 3)
  },
}
const profiler = new WebGLProfiler(gl, { timer: 'sync' })
instrument(profiler, { engine })
profiler.start()
let frames = 0
const app = {
  paintSea() {
    engine.renderBufferDirect(null, null, null, { name: 'sea' }, {})
  },
  onTick() {
    profiler.withContext('scene', app.paintSea)
    if (++frames < 3) return requestAnimationFrame(app.onTick)
    profiler.stop()
    window.report = profiler.report()
  },
}
requestAnimationFrame(app.onTick)
`
const NAMES = ['renderBufferDirect', 'paintSea', 'onTick']

function bundle(isMinified, names = 'WebGLProfiler, instrument', app = APP) {
  const contents = `import { ${names} } from './dist/index.mjs'\n${app}`
  const options = { bundle: true, minify: isMinified, format: 'esm', write: false }
  return buildSync({ stdin: { contents, resolveDir: ROOT }, ...options }).outputFiles[0].text
}

function testStacks(session) {
  async function stackOf(files, before = '') {
    const html = `<script>${before}</script><script src="profiler.js"></script><script type="module" src="app.js"></script>`
    site.files = { 'index.html': html, 'profiler.js': '', ...files }
    const page = await session.open(`${site.origin}/`)
    await page.waitForFunction('window.report')
    const { scopes } = await page.evaluate('report.then(JSON.stringify)').then(JSON.parse)
    return { page, stack: scopes.find(({ path }) => path.at(-1) === 'sea').stack }
  }
  const withTag = () => ({
    'profiler.js': readFileSync(`${ROOT}/dist/webgl-profiler.js`),
    'app.js': `const { instrument } = WebGLProfiler;${APP}`,
  })
  const lines = ['gl.drawArrays', 'engine.renderBufferDirect', 'profiler.withContext']
  const STACK = lines.map((part, index) => ({
    file: 'app.js',
    line: lineIn(APP, part),
    function: NAMES[index],
  }))

  test('from a script tag', async () => {
    expect((await stackOf(withTag())).stack).toMatchObject(STACK)
  })

  test.each([
    ['esbuild', () => bundle(false)],
    ['esbuild, minified', () => bundle(true)],
    [
      'terser',
      async () => (await minify(bundle(false), { module: true, compress: { passes: 2 } })).code,
    ],
  ])("in the app's own bundle, by %s", async (_, build) => {
    const { stack } = await stackOf({ 'app.js': await build() })
    expect(stack.map((frame) => frame.function)).toEqual(NAMES)
  })

  test('in a recording with no frames', async () => {
    const once = APP.replace('++frames < 3', 'false').replace(/.*\n$/, 'app.onTick()')
    const app = `const { instrument } = WebGLProfiler;${once}`
    const { page, stack } = await stackOf({ ...withTag(), 'app.js': app })
    expect(await page.evaluate('report.then(({ frames }) => frames)')).toBe(0)
    expect(stack.slice(0, 3)).toMatchObject(STACK)
  })

  test('with a frozen Error', async () => {
    const { stack } = await stackOf(withTag(), 'Error.stackTraceLimit = 30; Object.freeze(Error)')
    expect(stack).toMatchObject(STACK)
  })

  const FORMATTER = `window.calls = 0; window.format = Error.prepareStackTrace = () => calls++; Error.stackTraceLimit = 1;`
  const STATE = '[calls, Error.prepareStackTrace === format, Error.stackTraceLimit]'

  test("the page's own formatter is neither called nor lost", async () => {
    const { page, stack } = await stackOf(withTag(), FORMATTER)
    expect(stack).toMatchObject(STACK)
    expect(await page.evaluate(STATE)).toEqual([0, true, 1])
  })

  test('a formatter that is frozen in place leaves no stack', async () => {
    const { page, stack } = await stackOf(withTag(), `${FORMATTER} Object.freeze(Error)`)
    expect(stack ?? []).toEqual([])
    expect(await page.evaluate(STATE)).toEqual([0, true, 1])
  })
}

describe('Chromium', () => testStacks(useBrowser()))
needs('Firefox').describe('Firefox', () => testStacks(useBrowser(launchFirefox)))

describe('WebGPU', () => {
  const session = useBrowser()
  const app = `const adapter = await navigator.gpu.requestAdapter()
    const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] })
    const view = device.createTexture({ size: [4, 4], format: 'r8unorm', usage: 16 }).createView()
    const profiler = new WebGPUProfiler(device)
    const app = {
      paintSea() {
        const encoder = device.createCommandEncoder()
        const colorAttachments = [{ view, loadOp: 'clear', storeOp: 'store' }]
        encoder.beginRenderPass({ label: 'sea', colorAttachments }).end()
        device.queue.submit([encoder.finish()])
      },
    }
    profiler.start()
    profiler.withContext('scene', app.paintSea)
    window.report = profiler.report()`

  test.each([false, true])("in the app's own bundle, minified: %s", async (isMinified) => {
    const html = '<script type="module" src="app.js"></script>'
    site.files = { 'index.html': html, 'app.js': bundle(isMinified, 'WebGPUProfiler', app) }
    const page = await session.open(`${site.origin}/`)
    await page.waitForFunction('!!window.report')
    const { stack } = (await page.evaluate('report')).scopes.at(-1)
    expect(stack.map((frame) => frame.function)).toEqual(['paintSea', null])
  })
})
