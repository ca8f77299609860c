// Which frames are kept of a page that loads slowly, never settles, or draws only as it loads.
import { createServer } from 'node:http'
import { once } from 'node:events'
import { useBrowser } from '../support/browser.js'
import { recordTab } from '../support/record-tab.js'
import { workRows } from '../support/rows.js'

const session = useBrowser()

/** `material(name, loops)` gives a function that fills a small canvas. */
const RIG = `const gl = (globalThis.document?.querySelector('canvas') ?? new OffscreenCanvas(32, 32)).getContext('webgl2')
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms))
  const loop = (draw, frame = 0) => requestAnimationFrame(() => (draw(frame), loop(draw, frame + 1)))
  function material(name, loops = 1) {
    const program = gl.createProgram()
    for (const [type, body] of [
      [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, .25) - vec4(.25, .25, 0, 0); }'],
      [gl.FRAGMENT_SHADER, 'out highp vec4 c; void main() { c = gl_FragCoord; for (int i = 0; i < ' + loops + '; i++) c = cos(c); }'],
    ]) {
      const shader = gl.createShader(type)
      gl.shaderSource(shader, '#version 300 es\\n#define SHADER_NAME ' + name + '\\n' + body)
      gl.compileShader(shader)
      gl.attachShader(program, shader)
    }
    gl.linkProgram(program)
    return () => (gl.useProgram(program), gl.drawArrays(gl.TRIANGLES, 0, 3))
  }
`
/** What the three.js adapter takes for a renderer. */
const RENDERER = `const createRenderer = (draw) => ({
    isWebGLRenderer: true,
    getContext: () => gl,
    renderBufferDirect() { draw() },
    render(name) { gl.clear(gl.COLOR_BUFFER_BIT); this.renderBufferDirect(0, 0, 0, { name }, {}) },
  })
`

let server
let pageScript
beforeAll(async () => {
  server = createServer(({ url }, response) => {
    if (url === '/events')
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).write('\n')
    if (url === '/never.glb') return
    if (url !== '/') return setTimeout(() => response.end('part'), 400)
    response.writeHead(200, { 'content-type': 'text/html' })
    response.end(
      `<canvas width=32 height=32></canvas><script type=module>${RIG}${RENDERER}${pageScript}</script>`,
    )
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
})
afterAll(() => server.close().closeAllConnections())

async function record(script, options) {
  pageScript = script
  const url = `http://127.0.0.1:${server.address().port}/`
  const recorded = await recordTab(await session.open(), url, { frames: 6, warmup: 10, ...options })
  const { report, status, realmName, warnings } = recorded
  const presence = Object.fromEntries(
    workRows(report).map((row) => [row.path.at(-1), row.presence]),
  )
  return { report, presence, notes: report.notes.join('\n'), status, realmName, warnings }
}
const inBlob = (source) => `URL.createObjectURL(new Blob([${JSON.stringify(source)}]))`

describe('the warm-up', () => {
  const LOAD_PARTS =
    "for (let part = 0; part < 5; part++) await (await fetch(location.origin + '/' + part)).text()"
  const whenDone = (loading) => `const sky = material('sky'); let model
    loop(() => (sky(), model?.()))
    ${loading}
    model = material('model', 50)`

  test.each([
    ['the page', LOAD_PARTS],
    [
      'a worker',
      `await new Promise((done) => (new Worker(${inBlob(`(async () => { ${LOAD_PARTS}; postMessage(1) })()`)}).onmessage = done))`,
    ],
    [
      'a worker that computes',
      `await new Promise((done) => Object.assign(new Worker(${inBlob('onmessage = () => { for (const end = Date.now() + 2500; Date.now() < end; ); postMessage(1) }')}), { onmessage: done }).postMessage(0))`,
    ],
  ])('lasts until %s has loaded the scene', async (_, loading) => {
    const { presence, notes, warnings } = await record(whenDone(loading))
    expect(presence).toMatchObject({ sky: 1, model: 1 })
    expect([notes.includes('scene'), warnings]).toEqual([false, []])
  })

  test.each([[{ warmup: 0 }], [{ script: async () => {} }]])(
    'is not put off with %j',
    async (options) => {
      const endless = "for (let part = 0; ; part++) await fetch('/' + part)"
      const { report, warnings } = await record(whenDone(endless), {
        ...options,
        timeoutMs: 30_000,
      })
      expect([report.frames, warnings]).toEqual([6, []])
    },
  )

  test('does not wait for polls and streams', async () => {
    const { warnings } = await record(`loop(material('sky'))
      new EventSource('/events'); fetch('/events'); setInterval(() => fetch('/poll?' + Date.now()), 200)`)
    expect(warnings).toEqual([])
  })

  test('gives up on a page that compiles for ever, and says so', async () => {
    const script = "const sky = material('sky'); loop(() => (sky(), material('unused')))"
    const { report, notes, warnings } = await record(script, { timeoutMs: 8000, warmup: 60 })
    expect(report.frames).toBe(6)
    expect(notes).toContain('still compiling shaders after 4 s')
    expect(notes).not.toContain('incomplete')
    expect(warnings).toEqual([expect.stringContaining('still compiling shaders')])
  })

  test('says that the scene may be incomplete while a file of it has yet to come', async () => {
    const { notes } = await record(whenDone("await fetch('/never.glb')"), { timeoutMs: 3000 })
    expect(notes).toContain(
      'still loading files when the recording ended, so its scene may be incomplete',
    )
  })
})

test('a scene that changes while it is recorded gets a note', async () => {
  const { notes } = await record(
    `const sky = material('sky'), model = material('model', 400)
    loop(() => (sky(), window.isOpen && model()))
    const frames = (count) => new Promise((done) => loop((frame) => frame === count && done()))
    window.open = async () => (await frames(20), (window.isOpen = true), frames(20))`,
    { frames: null, script: (page) => page.evaluate('open()') },
  )
  expect(notes).toMatch(/The scene changed at frame \d+.*canvas > model appeared/)
})

test('a page whose frames outlast the timeout is recorded, and not said to hang', async () => {
  const { report, warnings } = await record(
    `const sky = material('sky')
    loop((frame) => { sky(); for (const end = Date.now() + ([1100, 2200, 3300][frame - 10] ?? 0); Date.now() < end; ); })`,
    { timeoutMs: 3000, warmup: 0, frames: 30, sampling: false },
  )
  expect([report.frames, warnings]).toEqual([30, []])
})

describe('a page that draws once', () => {
  const ONCE = "createRenderer(material('shared')).render('wood')"

  test.each(['query', 'sync'])('gives that frame, with its engine’s names: %s', async (timer) => {
    const { report, presence, notes, warnings } = await record(ONCE, { timer })
    expect([report.frames, warnings]).toEqual([1, []])
    expect(Object.keys(presence)).toEqual(['frame', 'canvas', 'clear', 'wood'])
    expect(notes).toContain('loading frames, which include compiling')
    expect(notes).not.toContain('before the engine was found')
  })

  test('has the pause for its engine kept out of the figures', async () => {
    // The debugger asks each candidate for its context, which here takes 3 s.
    const { report, presence } = await record(`const renderer = createRenderer(material('shared'))
      let endMs
      renderer.getContext = () => { for (endMs ??= Date.now() + 3000; Date.now() < endMs; ); return gl }
      requestAnimationFrame(() => (material('sky')(), renderer.render('wood')))`)
    expect(presence).toMatchObject({ sky: 1, wood: 1 })
    expect(report.scopes[0].cpuMs.median).toBeLessThan(2500)
    expect(report.scopes[0].gpuMs.median).toBeLessThan(2500)
  })

  test('on WebGPU gives that frame', async () => {
    const { report, presence } = await record(`
      const device = await (await navigator.gpu.requestAdapter()).requestDevice()
      const view = device.createTexture({ size: [64, 64], format: 'rgba8unorm', usage: 16 }).createView()
      const encoder = device.createCommandEncoder()
      for (const label of ['first', 'second']) {
        encoder.beginRenderPass({ label, colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] }).end()
      }
      device.queue.submit([encoder.finish()])
      window.device = device`)
    expect([report.frames, Object.keys(presence)]).toEqual([1, ['frame', 'first', 'second']])
    expect(Object.values(report.dropped)).toEqual([0, 0, 0, 0])
  })

  test('gives only what a script makes it draw', async () => {
    const { presence, notes } = await record(
      `const renderer = createRenderer(material('shared')); renderer.render('splash')
      onclick = () => renderer.render('wood')`,
      { frames: null, script: (page) => page.mouse.click(5, 5) },
    )
    expect(Object.keys(presence)).toEqual(['frame', 'canvas', 'clear', 'wood'])
    expect(notes).not.toContain('loading')
  })
})

test('--load keeps the first uploads and the first frames, all in detail', async () => {
  const { report, presence } = await record(
    `gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer()); gl.bufferData(gl.ARRAY_BUFFER, 4096, gl.STATIC_DRAW)
    const renderer = createRenderer(material('shared'))
    loop((frame) => renderer.render('n' + frame))`,
    { load: true, frames: 8 },
  )
  expect(report).toMatchObject({ frames: 8, warmupFrames: 0 })
  expect(
    Object.keys(presence)
      .filter((name) => /^n\d/.test(name))
      .sort(),
  ).toEqual([...'01234567'].map((digit) => `n${digit}`))
  expect(report.scopes.map(({ path }) => path.join(' > '))).toContain('outside frames > uploads')
})

describe('engines', () => {
  const TWO = `const renderers = ['wood', 'iron'].map((name) => [createRenderer(material('shared')), name])
    loop(() => { for (const [renderer, name] of renderers) renderer.render(name) })`

  test.each([
    ['by a pause', TWO],
    // The page's own statement puts an end to pauses.
    ['by breakpoints', `debugger; await sleep(300); ${TWO}`],
  ])('two renderers that are called from one place are both found, %s', async (_, script) => {
    const { presence, status } = await record(script)
    expect(presence).toMatchObject({ wood: 1, iron: 1 })
    expect(status.engines).toEqual(['three.js'])
  })

  test('one that is loaded, and not found drawing, is spoken of', async () => {
    const { notes } = await record("window.__THREE__ = '1'; loop(material('sky'))")
    expect(notes).toContain('three.js is loaded, but was not found drawing')
  })

  test('a bare `gl` property makes no engine', async () => {
    const { notes, status } = await record(
      "const sky = material('sky'), app = { gl, render() { sky() } }; loop(() => app.render())",
    )
    expect([status.engines, /Pixi|lacks/.test(notes)]).toEqual([[], false])
  })
})

test('a shared worker is recorded', async () => {
  const worker = inBlob(`${RIG}; setInterval(material('scene'), 30)`)
  const { presence, realmName } = await record(`window.worker = new SharedWorker(${worker})`)
  expect([realmName, presence.scene]).toEqual(['worker', 1])
})
