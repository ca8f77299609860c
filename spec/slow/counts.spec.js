// Counts, leaks and their budgets under `record`, and the engines' own figures beside ours.
import { ROOT } from '../support/cli.js'
import { buildEnginePages, ENGINE_FOLDER } from '../support/engine-pages.mjs'
import { usePageRecorder } from '../support/page-recorder.js'

const folder = usePageRecorder()
const SET_UP = "const { gl, draw, setUp } = createWorkload('webgl2', 4), kept = []"
const TEXTURE = `function make(size) { const texture = gl.createTexture(); gl.bindTexture(gl.TEXTURE_2D, texture); gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, size, size); return texture }`
const ofKind = ({ findings }, wanted) => findings.filter(({ kind }) => kind === wanted)
const frameOf = ({ scopes }) => scopes.find(({ path }) => path.join() === 'frame')

async function record(script, options) {
  const { report, text } = await folder.record(folder.page(script), { frames: 12, ...options })
  return { stdout: text, ...report }
}

test('counts every mode, instances, multi-draw, uploads and compiles on WebGL', async () => {
  const report = await record(`${SET_UP}
    const multi = gl.getExtension('WEBGL_multi_draw')
    gl.disableVertexAttribArray(0)
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer())
    gl.bindBuffer(gl.UNIFORM_BUFFER, gl.createBuffer())
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    inFrames(Infinity, () => {
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint8Array(12), gl.STATIC_DRAW)
      gl.bufferData(gl.UNIFORM_BUFFER, new Float32Array(8), gl.STATIC_DRAW)
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(5, 5))
      for (let mode = 0; mode < 7; mode++) gl.drawArrays(mode, 0, 7)
      gl.drawElementsInstanced(gl.TRIANGLES, 12, gl.UNSIGNED_BYTE, 0, 100)
      gl.drawRangeElements(gl.LINES, 0, 0, 4, gl.UNSIGNED_BYTE, 0)
      multi.multiDrawArraysInstancedWEBGL(gl.TRIANGLES, [0, 0], 0, [99, 3, 6], 1, [1000, 2000], 0, 2)
      multi.multiDrawElementsWEBGL(gl.POINTS, [5, 6], 0, gl.UNSIGNED_BYTE, [0, 0], 0, 2)
      gl.linkProgram(kept[0] ??= gl.createProgram())
    })`)
  const primitives = 7 + 3 + 7 + 6 + 2 + 5 + 5 + 400 + 2 + 5000 + 11
  expect(frameOf(report).counts).toEqual({ draws: 11, primitives, uploadBytes: 144, compiles: 1 })
  expect(report.stdout).toContain('11 draws, 5,448 primitives, 144 B uploaded, 1 compile a frame')
  expect(report.memory).toMatchObject({ bytes: 64 + 24 + 144, isPartial: false })

  const { traceEvents } = JSON.parse(
    folder.run(['convert', 'out.json', '--to', 'trace', '-o', '-']).stdout,
  )
  const values = (track) =>
    traceEvents.filter(({ ph, name }) => ph === 'C' && name === track).map(({ args }) => args.value)
  expect([values('primitives'), values('memoryBytes')]).toEqual([
    Array(12).fill(primitives),
    Array(12).fill(232),
  ])
})

test('counts bundles on WebGPU, and knows no primitives of an indirect draw', async () => {
  const report = await record(
    `(async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice(), format = 'rgba8unorm'
    const view = device.createTexture({ label: 'mirror', size: [4, 4], format, usage: 16 }).createView()
    const module = device.createShaderModule({ code: '@vertex fn v() -> @builtin(position) vec4f { return vec4f(0); } @fragment fn f() -> @location(0) vec4f { return vec4f(0); }' })
    const [list, strip] = [undefined, 'line-strip'].map((topology) => device.createRenderPipeline({ layout: 'auto', vertex: { module }, fragment: { module, targets: [{ format }] }, primitive: { topology } }))
    const bundler = device.createRenderBundleEncoder({ colorFormats: [format] })
    bundler.setPipeline(strip); bundler.draw(5, 10); bundler.draw(2)
    const bundle = bundler.finish(), buffer = device.createBuffer({ size: 16, usage: 256 | 8 })
    inFrames(Infinity, () => {
      device.queue.writeBuffer(buffer, 0, new Uint32Array([3, 1, 0, 0]))
      kept.push(device.createBuffer({ label: 'trail ' + kept.length, size: 4096, usage: 32 }))
      const encoder = device.createCommandEncoder()
      for (const label of ['direct', 'indirect']) {
        const pass = encoder.beginRenderPass({ label, colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] })
        pass.setPipeline(list); pass.draw(6, 3)
        if (label === 'direct') pass.executeBundles([bundle, bundle])
        else pass.drawIndirect(buffer, 0)
        pass.end()
      }
      device.queue.submit([encoder.finish()])
    })
  })(); var kept = []`,
    { frames: 24 },
  )
  expect(report.scopes.map(({ counts }) => counts)).toEqual([
    { draws: 7, primitives: null, uploadBytes: 16, compiles: 0 },
    { draws: 5, primitives: 6 + 2 * 41, uploadBytes: 0, compiles: 0 },
    { draws: 2, primitives: null, uploadBytes: 0, compiles: 0 },
  ])
  expect(report.memory.resources.map(({ name }) => name)).toEqual([
    'trail #',
    'mirror',
    '16 B buffer data',
  ])
  expect(ofKind(report, 'leak')).toMatchObject([
    { message: expect.stringContaining('4 KB a frame'), stack: [{ line: 11 }, {}] },
  ])
  const { status, stderr } = folder.run([
    'diff',
    'out.json',
    'out.json',
    '--budget',
    'frame:primitives=9',
  ])
  expect([status, stderr]).toEqual([2, expect.stringContaining('indirect draws')])
})

test('names a leak and its line, but no cache or pool, and gives the memory at the loss', async () => {
  const report = await record(
    `${SET_UP}\n${TEXTURE}
    const leak = () => kept.push(make(512))
    const cache = (frame) => frame < 20 && kept.push(make(256))
    const pool = [], recycle = () => pool.push(make(128)) > 12 && gl.deleteTexture(pool.shift())
    inFrames(40, (frame) => { leak(); cache(frame); recycle(); if (frame % 2 === 0) setUp(); draw() })
      .then(() => sleep(500)).then(() => gl.getExtension('WEBGL_lose_context').loseContext())`,
    { frames: 100, timeoutMs: 4000 },
  )
  const leaks = ofKind(report, 'leak')
  expect(leaks.map(({ subject }) => subject)).toEqual([
    '512×512 RGBA8',
    '24 B vertex data',
    'unnamed',
  ])
  expect(leaks[0]).toMatchObject({
    message: expect.stringContaining('1 MB a frame'),
    stack: [{ line: 2 }, { line: 3 }, {}, {}],
  })
  expect(leaks[2].advice).toContain('deleteProgram')
  expect(report.stdout).toContain('46 MB when the context was LOST')
})

test('finds a leak over an action that a script repeats', async () => {
  async function script(page) {
    for (let time = 0; time < 8; time++)
      await page.evaluate('inFrames(6, () => {}).then(openDialog)')
  }
  const { text: stdout } = await folder.record(
    folder.page(`${SET_UP}\n${TEXTURE}
      function openDialog() { const pair = [make(256 + kept.length), make(300)]; kept.push(pair); inFrames(2, () => {}).then(() => gl.deleteTexture(pair[1])) }
      inFrames(Infinity, () => draw())`),
    { frames: null, script },
  )
  expect(stdout.replace(/\s+/g, ' ')).toMatch(
    /RGBA8" and \d more from the same line keep growing, by \d+ KB at a time, \d times/,
  )
})

test('names a run of small draws, unless their textures differ', async () => {
  const report = await record(`${SET_UP}\n${TEXTURE}
    const textures = [make(1), make(1)], programs = ['same', 'swapped'].map((name) => (setUp(), Object.assign(gl.getParameter(gl.CURRENT_PROGRAM), { __SPECTOR_Metadata: { name } })))
    inFrames(Infinity, () => programs.forEach((program, swaps) => {
      gl.useProgram(program)
      for (let index = 0; index < 200; index++) {
        gl.bindTexture(gl.TEXTURE_2D, textures[swaps * index % 2]); draw()
        for (const endMs = performance.now() + 0.05; performance.now() < endMs; );
      }
    }))`)
  expect(ofKind(report, 'unbatched')).toMatchObject([
    { subject: 'same', message: expect.stringContaining('200 small draws') },
  ])
})

test('diff shows changed counts and memory, and fails on them by request', async () => {
  for (const [name, draws] of [
    ['base.json', 200],
    ['head.json', 201],
  ]) {
    await record(
      `${SET_UP}\n${TEXTURE}\nmake(${draws > 200 ? 1024 : 512}); inFrames(Infinity, () => draw(${draws}))`,
    )
    folder.write(name, folder.read('out.json'))
  }
  const diff = (...options) =>
    folder.run(['diff', 'base.json', 'head.json', '--floor', '9999', ...options])
  const { stdout, status } = diff()
  expect(stdout).toContain('frame: draws 200 to 201, primitives 200 to 201')
  expect(stdout).toContain('texture 1024×1024 RGBA8: 0 B to 4 MB, made at page.html.js:2')
  const statusOf = (options) => diff(...options.split(' ')).status
  const expected = {
    '--fail-on counts': 1,
    '--fail-on gpu,memory --markdown': 1,
    '--fail-on count': 2,
    '--budget frame:draws=200': 1,
    '--budget frame:draws=201 --budget frame:uploadBytes=1KB --budget frame:compiles=0': 0,
    '--budget memory=4MB': 1,
    '--budget memory=4.1mb': 0,
    '--budget frame:drawz=200': 2,
    '--budget sky:draws=200': 2,
  }
  expect([status, Object.keys(expected).map(statusOf)]).toEqual([0, Object.values(expected)])
  expect(folder.run(['diff', 'head.json', 'base.json', '--fail-on', 'counts,memory']).status).toBe(
    0,
  )

  folder.run(['merge', 'head.json', 'base.json', '--concat', '-o', 'both.json'])
  expect(folder.run(['diff', 'base.json', 'both.json', '--fail-on', 'memory'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/\nMemory went up\.\n$/),
  })

  const old = `${ROOT}/spec/fixtures/v1-query.speedscope.json`
  expect(folder.run(['diff', old, 'head.json', '--fail-on', 'memory'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('base was recorded without memory'),
  })
  const file = folder.readJson('head.json')
  file.profiles[0].webglProfiler.memory.groups[0].bytes = 'many'
  const damaged = folder.run(['report', folder.write('damaged.json', JSON.stringify(file))])
  expect(damaged).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('memory figures were damaged'),
  })
})

test('diff sees work that now comes in every frame, and work between frames', async () => {
  await record(`${SET_UP}; inFrames(Infinity, (frame) => draw(frame % 2 ? 1 : 9))`)
  folder.write('base.json', folder.read('out.json'))
  await record(`${SET_UP}; const spare = gl.createProgram()
    inFrames(Infinity, () => { draw(9); setTimeout(() => gl.linkProgram(spare)) })`)
  const { stdout, status } = folder.run(['diff', 'base.json', 'out.json', '--fail-on', 'counts'])
  expect(stdout).toContain('frame: draws 5 to 9')
  expect([status, stdout]).toEqual([
    1,
    expect.stringContaining('outside frames (added): compiles 0 to'),
  ])
})

// webgl-memory rounds the sides of mip levels up, where the specification rounds them down, and takes
// three.js's count of 9.2 levels for 10. That adds this much to a 300×200 texture.
const MIP_SURPLUS_BYTES =
  4 *
  (38 * 25 + 19 * 13 + 10 * 7 + 5 * 4 + 3 * 2 + 2 + 1 - (37 * 25 + 18 * 12 + 9 * 6 + 4 * 3 + 2 + 1))

test.each([
  ['inventory-three', MIP_SURPLUS_BYTES],
  ['inventory-babylon', 0],
])("%s agrees with the engine's counters and with webgl-memory", async (name, surplusBytes) => {
  buildEnginePages(ROOT, [name])
  let theirs
  async function setup(page) {
    await page.waitForFunction('window.counted')
    await page.evaluate('new Promise((resolve) => setTimeout(resolve, 2000))')
    theirs = await page.evaluate(
      "({ ...counted, ...gl.getExtension('GMAN_webgl_memory').getMemoryInfo().memory })",
    )
  }
  const { report } = await folder.record(`${ROOT}/${ENGINE_FOLDER}/${name}.html`, { setup })
  const { resources } = report.memory
  const bytesOf = (wanted) =>
    resources.reduce((total, { kind, bytes }) => total + (kind === wanted ? bytes : 0), 0)
  expect(frameOf(report).counts).toMatchObject({
    draws: theirs.draws,
    primitives: theirs.triangles,
  })
  expect(['texture', 'buffer', 'renderbuffer', 'canvas'].map(bytesOf)).toEqual([
    theirs.texture - surplusBytes,
    theirs.buffer,
    theirs.renderbuffer,
    // It counts an image for samples even without antialiasing, when there is none.
    theirs.drawingbuffer - 480 * 270 * 4,
  ])
  expect(resources.map((each) => each.name)).toEqual(
    expect.arrayContaining(['bricks', 'position of Globe', 'mirror']),
  )
  expect(ofKind(report, 'leak')).toEqual([])
})
