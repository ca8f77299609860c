// The page behaves as it does without us, whichever way we came in, and whatever else wraps WebGL.
/* global createWorkload, inFrames, sleep, SPECTOR, WebGLDebugUtils, createPasses */
import { readFileSync } from 'node:fs'
import { attachTo, drawsOf, recordFrames } from '../support/attach.js'
import { useBrowser } from '../support/browser.js'
import { ROOT, until } from '../support/cli.js'
import { buildEnginePages, ENGINE_FOLDER } from '../support/engine-pages.mjs'

const session = useBrowser()
const ONE_DRAW = ['frame 1', 'frame > canvas 1', 'frame > canvas > shader 1']
const BLANK = '/spec/pages/blank.html'
const attachments = []
afterEach(() => attachments.splice(0).forEach((attachment) => attachment.abandon()))

async function openAttached(path = BLANK) {
  const page = await session.open(path, async (blank) => {
    attachments.push(await attachTo(blank))
  })
  return { page, attachment: attachments.at(-1) }
}

async function collectGarbage(page) {
  const client = await page.createCDPSession()
  await client.send('HeapProfiler.collectGarbage')
  await client.detach()
}

/** Runs in the page. Every method that a wrapper could have replaced, by name. */
function listMethods() {
  const classes = Object.getOwnPropertyNames(window).filter((name) =>
    /^(WebGL|GPU|HTMLCanvas|Offscreen)/.test(name),
  )
  const owners = [window, ...classes.map((name) => window[name]?.prototype ?? {})]
  return owners.flatMap((owner) =>
    Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(
        ([name, { value }]) =>
          typeof value === 'function' && (owner !== window || /^(request|__)/.test(name)),
      )
      .filter(
        ([name, { value }]) =>
          name !== 'constructor' &&
          !/native code/.test(value) &&
          !/Profiler/.test(owner.constructor.name),
      )
      .map(([name]) => name),
  )
}

describe('beside other tools', () => {
  const read = (path) => readFileSync(`${ROOT}/node_modules/${path}`, 'utf8')
  // Each defines `useTool(gl)`, which returns the context to draw on, and `askTool(gl)`.
  const TOOLS = {
    'webgl-debug': {
      library: `{ const [module, global] = [{}, window]; ${read('webgl-debug/index.js')}; window.WebGLDebugUtils ??= module.exports }`,
      define() {
        const calls = new Set()
        const onError = (error, name) => calls.add(`error in ${name}`)
        window.useTool = (gl) =>
          WebGLDebugUtils.makeDebugContext(gl, onError, (name) => calls.add(name))
        window.askTool = () => [...calls].filter((name) => /^(draw|error)/.test(name))
      },
      expected: ['drawArrays'],
    },
    'webgl-memory': {
      library: read('webgl-memory/webgl-memory.js'),
      define() {
        window.useTool = (gl) => gl
        window.askTool = (gl) => {
          gl.bindBuffer(gl.COPY_READ_BUFFER, gl.createBuffer())
          gl.bufferData(gl.COPY_READ_BUFFER, 1000, gl.STATIC_DRAW)
          return gl.getExtension('GMAN_webgl_memory').getMemoryInfo().memory.buffer
        }
      },
      expected: 1024,
    },
    'Spector.js': {
      library: read('spectorjs/dist/spector.bundle.js'),
      define() {
        const spector = new SPECTOR.Spector()
        spector.spyCanvases()
        window.useTool = (gl) => gl
        window.askTool = (gl) =>
          new Promise((resolve) => {
            spector.onCapture.add(({ commands }) =>
              resolve(commands.map(({ name }) => name).filter((name) => name.startsWith('draw'))),
            )
            spector.captureCanvas(gl.canvas, 0, true)
          })
      },
      expected: ['drawArrays'],
    },
  }
  const sourceOf = ({ library, define }) => `${library};\n({${define}}).define()`
  const loop = () => {
    window.real = createWorkload('webgl2', 4).gl
    window.begin = () => {
      window.gl ??= window.useTool(window.real)
      inFrames(Infinity, () => window.gl.drawArrays(window.gl.TRIANGLES, 0, 3))
    }
  }
  const cases = Object.keys(TOOLS).flatMap((name) => [
    [name, 'before'],
    [name, 'after'],
  ])

  test.each(cases)('%s, attached %s the agent', async (name, order) => {
    const tool = TOOLS[name]
    const page = await session.open()
    if (order === 'before') await page.evaluate(sourceOf(tool))
    const attachment = await attachTo(page)
    attachments.push(attachment)
    if (order === 'after') await page.evaluate(sourceOf(tool))
    await page.evaluate(loop)
    await page.evaluate('begin()')
    const [report] = await recordFrames(attachment, 5)
    expect([report.frames, drawsOf(report)]).toEqual([5, ONE_DRAW])
    expect(await page.evaluate('askTool(gl)')).toEqual(tool.expected)
  })

  test.each(cases)('%s, attached %s instrument()', async (name, order) => {
    const tool = TOOLS[name]
    const page = await session.open()
    const instrument = (gl) =>
      `window.profiler = new WebGLProfiler(${gl}); WebGLProfiler.instrument(profiler); profiler.start()`
    // webgl-memory sees only contexts made after it, so there it comes after the class is wrapped.
    if (order === 'after') await page.evaluate(instrument('createWorkload("webgl2", 4).gl'))
    await page.evaluate(sourceOf(tool))
    await page.evaluate(loop)
    await page.evaluate(instrument(order === 'before' ? 'window.gl = useTool(real)' : 'real'))
    const report = await page.evaluate(
      'begin(); inFrames(6, () => {}).then(() => profiler.report())',
    )
    expect(drawsOf(report)).toEqual(ONE_DRAW)
    expect(await page.evaluate('askTool(gl)')).toEqual(tool.expected)
  })

  test("under the agent, a tool never sees the profiler's own calls", async () => {
    const { page, attachment } = await openAttached()
    await page.evaluate(sourceOf(TOOLS['webgl-memory']))
    await page.evaluate(loop)
    await page.evaluate('begin()')
    await recordFrames(attachment, 5)
    const info = await page.evaluate("gl.getExtension('GMAN_webgl_memory').getMemoryInfo()")
    expect(info.resources).toMatchObject({ query: 0, program: 1 })
  })
})

describe.each([
  [
    'a for…in copy',
    (gl) => {
      const copy = {}
      for (const key in gl) copy[key] = typeof gl[key] === 'function' ? gl[key].bind(gl) : gl[key]
      return copy
    },
  ],
  ['a proxy', (gl) => new Proxy(gl, { get: (_, key) => gl[key]?.bind?.(gl) ?? gl[key] })],
  ['its own methods', (gl) => Object.assign(gl, { drawArrays: gl.drawArrays.bind(gl) })],
  ['frozen prototypes', (gl) => (Object.freeze(WebGL2RenderingContext.prototype), gl)],
])('a context with %s', (_, disguise) => {
  const setUp = `window.gl = (${disguise})(createWorkload('webgl2', 4).gl)`
  const frames = (count) => `inFrames(${count}, () => gl.drawArrays(gl.TRIANGLES, 0, 3))`

  test('is recorded', async () => {
    const { page, attachment } = await openAttached()
    await page.evaluate(`${setUp}; void ${frames(Infinity)}`)
    expect(drawsOf((await recordFrames(attachment, 3))[0])).toEqual(ONE_DRAW)
  })

  test('is instrumented', async () => {
    const page = await session.open()
    const report = await page.evaluate(`${setUp}; const profiler = new WebGLProfiler(gl)
      WebGLProfiler.instrument(profiler); profiler.start(); ${frames(3)}.then(() => profiler.report())`)
    expect(drawsOf(report)).toEqual(ONE_DRAW)
  })
})

test('methods saved from the prototype before there was a context are seen', async () => {
  const { page, attachment } = await openAttached()
  await page.evaluate(() => {
    const { drawArrays } = WebGL2RenderingContext.prototype
    const { gl } = createWorkload('webgl2', 4)
    inFrames(Infinity, () => drawArrays.call(gl, gl.TRIANGLES, 0, 3))
  })
  expect(drawsOf((await recordFrames(attachment, 3))[0])).toEqual(ONE_DRAW)
})

describe('no extension is on until the page asks', () => {
  function probe() {
    const { gl } = window
    const shader = gl.createShader(gl.VERTEX_SHADER)
    gl.shaderSource(shader, '#extension GL_ANGLE_multi_draw : require\nvoid main() {}')
    gl.compileShader(shader)
    return {
      multiDraw: gl.getShaderParameter(shader, gl.COMPILE_STATUS),
      instancing: gl.getVertexAttrib(0, 0x88fe) !== null,
      timer: gl.getParameter(0x8fbb) !== null,
      rendererInfo: gl.getParameter(0x9246) !== null,
    }
  }
  const loop =
    "window.gl = createWorkload('webgl', 4).gl; void inFrames(Infinity, () => gl.drawArrays(4, 0, 3))"

  test('under the agent', async () => {
    const { page, attachment } = await openAttached()
    await page.evaluate(loop)
    await recordFrames(attachment, 3)
    expect(Object.values(await page.evaluate(probe))).toEqual([false, false, false, false])
    await page.evaluate('gl.getSupportedExtensions().forEach((name) => gl.getExtension(name))')
    expect(Object.values(await page.evaluate(probe))).toEqual([true, true, true, true])
  })

  test('under instrument(), but for the two that any profiler needs', async () => {
    const page = await session.open()
    await page.evaluate(`${loop}; const profiler = new WebGLProfiler(gl)
      WebGLProfiler.instrument(profiler); profiler.start(); inFrames(3, () => {})`)
    expect(await page.evaluate(probe)).toMatchObject({ multiDraw: false, instancing: false })
  })
})

test('instrument() costs a page at the limit of contexts none of them, nor an error that it has yet to read', async () => {
  const page = await session.open()
  const found = await page.evaluate(async () => {
    const contexts = Array.from({ length: 16 }, () => new OffscreenCanvas(1, 1).getContext('webgl'))
    const [gl] = contexts
    gl.lineWidth(-1)
    WebGLProfiler.instrument(new WebGLProfiler(gl))
    await sleep(50)
    const errors = [gl.getError() === gl.INVALID_VALUE, gl.getError()]
    return { errors, lost: contexts.filter((each) => each.isContextLost()).length }
  })
  expect(found).toEqual({ errors: [true, 0], lost: 0 })
})

describe('a context that the page lets go of is collected', () => {
  const isCollected = (page) =>
    until(async () => {
      await collectGarbage(page)
      return page.evaluate('reference.deref() === undefined')
    })
  async function drawAndLetGo(api, profile) {
    const { gl, draw, canvas, device, run, pass } =
      api === 'webgl' ? createWorkload('webgl2', 4) : await createPasses(4)
    if (device) device.onuncapturederror = null
    if (profile) {
      const profiler = gl ? new WebGLProfiler(gl) : new WebGPUProfiler(device)
      if (gl) WebGLProfiler.instrument(profiler)
      profiler.start()
    }
    await inFrames(40, () => (gl ? draw() : run((encoder) => pass(encoder, 1))))
    canvas?.remove()
    device?.destroy()
    window.reference = new WeakRef(gl ?? device)
  }

  test.each(['webgl', 'webgpu'])(
    'in the middle of its recording, whose frames are kept: %s',
    async (api) => {
      const { page, attachment } = await openAttached()
      await attachment.start({ warmupFrames: 0, frameLimit: null })
      await page.evaluate(drawAndLetGo, api, false)
      await isCollected(page)
      await attachment.stop()
      expect(attachment.contexts[0].toRecording().roots.length).toBeGreaterThan(3)
    },
  )

  test.each(['webgl', 'webgpu'])(
    'with a profiler that was never stopped, and its wrappers go too: %s',
    async (api) => {
      const page = await session.open()
      await page.evaluate(drawAndLetGo, api, true)
      await isCollected(page)
      await until(async () => (await page.evaluate(listMethods)).length === 0)
    },
  )

  test('with Babylon.js, whose classes we hook', async () => {
    buildEnginePages(ROOT, ['babylon-replaced'])
    const { page, attachment } = await openAttached(`/${ENGINE_FOLDER}/babylon-replaced.html`)
    await attachment.start({ warmupFrames: 1e9, frameLimit: null })
    await until(() => attachment.contexts[0]?.status.engines.length)
    await page.waitForFunction('!!window.gl')
    await page.evaluate('window.reference = new WeakRef(gl); changeRoute()')
    await isCollected(page)
  })
})

test('an engine is found beside an Emscripten module', async () => {
  buildEnginePages(ROOT, ['three-basis'])
  const { attachment } = await openAttached(`/${ENGINE_FOLDER}/three-basis.html`)
  const [report] = await recordFrames(attachment, 3)
  expect(attachment.contexts[0].status.engines).toEqual(['three.js'])
  expect(drawsOf(report)).toContain('frame > canvas > mist 3')
})

test('an engine is found in a script with no address, after a splash screen on its context', async () => {
  const { page, attachment } = await openAttached()
  const engine = `({
    isWebGLRenderer: true,
    getContext: () => gl,
    renderBufferDirect() { draw() },
    render() { this.renderBufferDirect(0, 0, 0, { name: 'wood' }) },
  })`
  await page.evaluate(async (engine) => {
    Object.assign(window, createWorkload('webgl2', 4))
    await inFrames(40, () => window.gl.clear(window.gl.COLOR_BUFFER_BIT))
    const textContent = `const engine = ${engine}; inFrames(Infinity, () => engine.render())`
    document.head.append(Object.assign(document.createElement('script'), { textContent }))
  }, engine)
  expect(drawsOf((await recordFrames(attachment, 3))[0]).at(-1)).toBe('frame > canvas > wood 1')
})

test("the page's own debugger statements don't hold it up", async () => {
  const { page, attachment } = await openAttached()
  await page.evaluate(
    "{ const { draw } = createWorkload('webgl2', 4); void inFrames(Infinity, () => { debugger; draw() }) }",
  )
  expect((await recordFrames(attachment, 3))[0].frames).toBe(3)
})

test('the agent attaches to a page that is running, and leaves it as it was', async () => {
  const page = await session.open()
  await page.evaluate(() => {
    const { gl } = createWorkload('webgl', 4)
    const instancing = gl.getExtension('ANGLE_instanced_arrays')
    window.gl = gl
    inFrames(Infinity, () => {
      gl.drawArrays(gl.TRIANGLES, 0, 3)
      instancing.drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 2)
    })
  })
  for (let visit = 0; visit < 2; visit++) {
    const attachment = await attachTo(page)
    const [report] = await recordFrames(attachment, 4)
    expect([report.frames, report.scopes[0].draws]).toEqual([4, 2])
    expect(await page.evaluate(listMethods)).toContain('drawArrays')
    await attachment.detach()
    expect(await page.evaluate(listMethods)).toEqual([])
    expect(await page.evaluate('[Object.keys(gl), gl.getError()]')).toEqual([[], 0])
  }
  await page.reload()
  expect(await page.evaluate(listMethods)).toEqual([])
})

test.each([[[0, 1]], [[1, 0]]])(
  'two instrumented profilers, undone in the order %j, leave nothing',
  async (order) => {
    const page = await session.open()
    const found = await page.evaluate(async (order) => {
      const { gl, draw } = createWorkload('webgl2', 4)
      const renderBufferDirect = () => draw()
      const engine = { renderBufferDirect }
      const profilers = [0, 1].map(() => new WebGLProfiler(gl))
      const undos = profilers.map((profiler) => WebGLProfiler.instrument(profiler, { engine }))
      for (const profiler of profilers) profiler.start()
      await inFrames(3, () => engine.renderBufferDirect(0, 0, 0, { name: 'wood' }))
      const reports = await Promise.all(profilers.map((profiler) => profiler.report()))
      for (const index of order) undos[index]()
      for (const index of order) profilers[index].dispose()
      await sleep(0)
      return {
        reports,
        isRestored: engine.renderBufferDirect === renderBufferDirect,
        error: gl.getError(),
      }
    }, order)
    for (const report of found.reports)
      expect(drawsOf(report).at(-1)).toBe('frame > canvas > wood 1')
    expect(found).toMatchObject({ isRestored: true, error: 0 })
    expect(await page.evaluate(listMethods)).toEqual([])
  },
)

test("instrument() inside the app's frame leaves that frame to the app", async () => {
  const page = await session.open()
  const report = await page.evaluate(async () => {
    const { gl, draw } = createWorkload('webgl2', 4)
    const profiler = new WebGLProfiler(gl)
    profiler.start()
    profiler.beginFrame()
    WebGLProfiler.instrument(profiler)
    await inFrames(3, () => draw())
    profiler.endFrame()
    return profiler.report()
  })
  expect([report.frames, report.scopes[0].draws]).toEqual([1, 3])
})

test.each(['thrown away', 'submitted'])(
  'a WebGPU pass that is never ended, and %s, spoils no later frame',
  async (fate) => {
    const page = await session.open()
    const report = await page.evaluate(async (fate) => {
      const { device, run, pass } = await createPasses(4)
      const profiler = new WebGPUProfiler(device)
      profiler.start()
      await inFrames(6, (frame) => {
        profiler.beginFrame()
        if (frame === 0) {
          const encoder = device.createCommandEncoder()
          encoder.beginComputePass({ label: 'never ended' })
          if (fate === 'submitted') device.queue.submit([encoder.finish()])
        } else {
          profiler.withContext('physics', () => {})
          run((encoder) => pass(encoder, 1, { label: 'main' }))
        }
        profiler.endFrame()
      })
      return profiler.report()
    }, fate)
    expect(report.scopes.slice(1).map(({ path, samples }) => [path.join(' > '), samples])).toEqual([
      ['frame > physics', 5],
      ['frame > main', 5],
    ])
    expect(report.notes.join()).not.toContain('inside a pass')
  },
)
