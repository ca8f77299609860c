// Rows for shaders and targets that nobody named, with no engine.
import { attachTo, warmAndRecord } from '../support/attach.js'
import { useBrowser } from '../support/browser.js'

import { reportOnSaved } from '../../lib/analysis/report-file.js'

const session = useBrowser()
const FRAMES = 8
const PARTS = '{ gl, program, target, pair, blit, loop }'

/** Each row below the frame, with its draws in a frame and, if some lack it, how many have it. */
const rowsOf = ({ scopes, frames }) =>
  scopes.slice(1).map(({ path, draws, samples }) => {
    const row = `${'  '.repeat(path.length - 2)}${path.at(-1)}: ${draws}`
    return samples === frames ? row : `${row} in ${samples}`
  })

async function open(script, { type = 'webgl2', prepare, before = '' } = {}) {
  const page = await session.open('/spec/pages/blank.html', prepare)
  await page.addScriptTag({ url: '/spec/pages/passes.js' })
  const source = `{ const ${PARTS} = createRaw('${type}')\n${script}\n${before} }`
  await page.addScriptTag({ content: `${source}\n//# sourceURL=${session.site.origin}/app.js` })
  return page
}

async function record(script, { detail, type } = {}) {
  let attachment
  const prepare = async (page) => (attachment = await attachTo(page, detail && { detail }))
  const page = await open(script, { type, prepare })
  await warmAndRecord(attachment, FRAMES)
  attachment.abandon()
  expect(page.logs.filter((line) => /WebGL|GL_INVALID|profiler: (?!Dropping)/.test(line))).toEqual(
    [],
  )
  const recording = attachment.contexts[0].toRecording()
  return { rows: rowsOf(reportOnSaved(recording)), scene: recording.facts.scene }
}

/** The targets are made before the profiler comes. */
async function instrumentLate(script) {
  const page = await open(script, { before: 'window.gl = gl' })
  await page.addScriptTag({ url: '/dist/webgl-profiler.js' })
  return page.evaluate(async (frames) => {
    const profiler = new WebGLProfiler(window.gl, { keepFrames: frames, keepSlowest: 0 })
    WebGLProfiler.instrument(profiler)
    profiler.start()
    for (let count = 0; count < frames + 4; count++) await new Promise(requestAnimationFrame)
    await new Promise((done) => setTimeout(done))
    profiler.stop()
    return profiler.report()
  }, FRAMES)
}

const fluid = ({ size = 16, body = '1.' } = {}) => `
  const advection = program('uniform float time; uniform sampler2D uVelocity, uSource;', '${body}')
  const jacobi = program('uniform sampler2D uPressure;')
  const display = program('uniform mat4 uView; uniform sampler2D uDye; // uniform float unused;')
  const [velocity, pressure, dye] = [pair(${size}), pair(${size}), pair(${size * 2})]
  function advect(field) { blit(advection, field.write, field.read); field.swap() }
  function solvePressure() {
    for (let count = 0; count < 5; count++) { blit(jacobi, pressure.write, pressure.read); pressure.swap() }
  }
  loop(() => { advect(velocity); solvePressure(); advect(dye); blit(display, null, dye.read) })`

const FLUID_ROWS = [
  'target of advect: 1',
  '  advect (uVelocity, uSource): 1',
  'target of solvePressure: 5',
  '  solvePressure (uPressure): 5',
  'target of advect #2: 1',
  '  advect (uVelocity, uSource): 1',
  'canvas: 1',
  '  shader (uDye): 1',
]

test.each(['webgl2', 'webgl'])(
  'a fluid has one row for each job, by function and uniforms, however it swaps targets (%s)',
  async (type) => {
    const { rows, scene } = await record(fluid(), { type })
    expect(rows).toEqual(FLUID_ROWS)
    expect(scene.canvas).toEqual({ width: 32, height: 32, pixelRatio: 2 })
    const dye = scene.places.find(({ path }) => path[1] === 'target of advect #2' && path[2])
    expect(dye.target).toEqual({ width: 32, height: 32, formats: ['RGBA8'], samples: 1 })
    expect(dye.stack.slice(0, 2).map((frame) => frame.function)).toEqual(['blit', 'advect'])
    expect(scene.shaders).toHaveLength(3)
    expect(scene.shaders[dye.shaders[0]].stages).toMatchObject([
      { stage: 'vertex', source: expect.stringContaining('gl_Position') },
      { stage: 'fragment', source: expect.stringContaining('uVelocity') },
    ])
  },
)

test('names survive an edit to a body, and a change of size', async () => {
  expect((await record(fluid({ size: 8, body: 'sin(time)' }))).rows).toEqual(FLUID_ROWS)
})

test('they are the same at pass detail, and under instrument()', async () => {
  const { rows } = await record(fluid(), { detail: 'pass' })
  expect(rows).toEqual(FLUID_ROWS.filter((row) => !row.startsWith(' ')))
  expect(rowsOf(await instrumentLate(fluid()))).toEqual(FLUID_ROWS)
})

test('a frame listener and a saved file get names, and never the ids that rows have in the page', async () => {
  const page = await open(fluid(), { before: 'window.gl = gl' })
  await page.addScriptTag({ url: '/dist/webgl-profiler.js' })
  const { live, saved, files } = await page.evaluate(async () => {
    const profiler = new WebGLProfiler(window.gl)
    WebGLProfiler.instrument(profiler)
    profiler.start()
    const frames = []
    await new Promise((done) => profiler.onFrame((frame) => frames.push(frame) > 4 && done()))
    const pathsOf = ({ scopes }) => scopes.map(({ path }) => path.join(' > '))
    const files = [await profiler.exportSpeedscopeProfile(), await profiler.exportChromeTrace()]
    return { live: pathsOf(frames.at(-1)), saved: pathsOf(await profiler.report()), files }
  })
  expect(live).toHaveLength(FLUID_ROWS.length + 1)
  expect(saved).toEqual(expect.arrayContaining(live))
  expect(live.join() + files.join()).not.toMatch(/\uE000|\\ue000/i)
})

test('shaders that declare the same are numbered, and copies of one share its row', async () => {
  const { rows } = await record(`
    const tinted = ['', '#define FOG', '#define FOG'].map((more) => program('uniform vec4 tint;\\n' + more))
    const shaders = [program('', '.1'), program('', '.2', { detaches: true }), ...tinted]
    loop(() => shaders.forEach((shader) => blit(shader)))`)
  expect(rows.slice(1)).toEqual([
    '  shader: 1',
    '  shader #2: 1',
    '  shader (tint): 1',
    '  shader (tint, FOG): 2',
  ])
})

test('two targets of one size that get the same scene have a row each, whatever comes first', async () => {
  const { rows, scene } = await record(`
    const shaders = [program('uniform vec4 bark;'), program('uniform vec4 leaf;')]
    const [above, below] = [target(16, { depth: true }), target(16, { depth: true })]
    function drawScene(to) { shaders.forEach((shader, index) => blit(shader, to, null, { clears: index === 0 })) }
    function renderReflection() { drawScene(above) }
    loop(() => { renderReflection(); drawScene(below); shaders.reverse() })`)
  expect(rows.filter((row) => !row.startsWith(' '))).toEqual([
    'target of renderReflection: 2',
    'scene target: 2',
  ])
  expect(rows.filter((row) => / in /.test(row))).toEqual([])
  expect(scene.places[1].target.formats).toEqual(['RGBA8', 'DEPTH_COMPONENT16'])
})

test('one shader that fills two targets, without reading either, has a row for each', async () => {
  const { rows } = await record(`
    const depth = program('uniform vec4 light;'), maps = [target(16), target(16)]
    loop(() => maps.forEach((map) => blit(depth, map)))`)
  expect(rows.filter((row) => row.startsWith('target'))).toEqual([
    'target of shader (light): 1',
    'target of shader (light) #2: 1',
  ])
})

test('jobs that trade their targets in each frame keep their rows, and their clears', async () => {
  const { rows } = await record(`
    const [first, second, third] = ['a', 'b', 'c'].map((name) => program('uniform vec4 ' + name + ';'))
    const buffers = pair(16)
    const pass = (shader) => { blit(shader, buffers.write, buffers.read, { clears: true }); buffers.swap() }
    const blur = () => pass(first), glow = () => pass(second), grade = () => pass(third)
    loop(() => { blur(); glow(); grade() })`)
  expect(rows).toEqual(
    ['blur (a)', 'glow (b)', 'grade (c)'].flatMap((name) => [
      `target of ${name.slice(0, -4)}: 1`,
      '  clear: 0',
      `  ${name}: 1`,
    ]),
  )
})

test('a target that is remade at another size in every frame keeps its row', async () => {
  const { rows } = await record(`
    const shader = program('uniform vec4 mask;')
    loop((frame) => blit(shader, target(4 + frame)))`)
  expect(rows.filter((row) => row.startsWith('target'))).toEqual(['target of shader (mask): 1'])
})

test('a pass that another interrupts is one row', async () => {
  const { rows } = await record(`
    const [sky, mirror, water] = ['sky', 'mirror', 'water'].map((name) => program('uniform vec4 ' + name + ';'))
    const [main, reflection] = [target(16, { depth: true }), target(16)]
    loop(() => { blit(sky, main); blit(mirror, reflection); blit(water, main, reflection) })`)
  expect(rows.filter((row) => !row.startsWith(' '))).toEqual([
    'scene target: 2',
    'target of shader (mirror): 1',
  ])
})

test('a stack is taken once for each scope, not for each draw', async () => {
  const page = await open(
    `const shaders = [program('uniform vec4 a;'), program('uniform vec4 b;')]
    window.drawAll = () => { for (let draw = 0; draw < 50; draw++) blit(shaders[draw % 2]) }`,
    { before: 'window.gl = gl' },
  )
  await page.evaluate(() => {
    const construct = (Real, args) => (window.errors++, new Real(...args))
    window.Error = new Proxy(Error, { construct })
  })
  await page.addScriptTag({ url: '/dist/webgl-profiler.js' })
  const counts = await page.evaluate(() => {
    const profiler = new WebGLProfiler(window.gl)
    WebGLProfiler.instrument(profiler, { detail: 'draw' })
    profiler.start()
    return [1, 2, 3].map(() => {
      window.errors = 0
      profiler.beginFrame()
      window.drawAll()
      profiler.endFrame()
      return window.errors
    })
  })
  expect(counts[0]).toBeGreaterThan(0)
  expect(counts[0]).toBeLessThan(10)
  expect(counts.slice(1)).toEqual([0, 0])
})

test('a canvas that is put on the page after its first draw has a pixel ratio', async () => {
  const { scene } = await record(`const plain = program()
    gl.canvas.remove()
    let frames = 0
    loop(() => { blit(plain, null); if (++frames === 5) document.body.append(gl.canvas) })`)
  expect(scene.canvas).toEqual({ width: 32, height: 32, pixelRatio: 2 })
})
