// The bytes of each kind of resource, against the specifications' arithmetic.
/* global createWorkload, inFrames, sleep, gl, device, bytesAfter, memoryNow */
import { launchChromium, useBrowser } from '../support/browser.js'
import { WEBGPU_FLAGS } from '../support/flags.mjs'

const session = useBrowser(() => launchChromium([...WEBGPU_FLAGS, '--js-flags=--expose-gc']))

/** Gives the page `memoryNow()`, and `bytesAfter(work)` for what that adds. */
async function open(api) {
  const page = await session.open()
  await page.evaluate(async (api) => {
    let draw
    if (api === 'webgpu') {
      const adapter = await navigator.gpu.requestAdapter()
      window.device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] })
      window.profiler = new WebGLProfiler.WebGPUProfiler(device)
      draw = () => window.profiler.withContext('work', () => {})
    } else {
      const workload = createWorkload(api, 4)
      ;({ gl: window.gl, draw } = workload)
      window.profiler = new WebGLProfiler(gl)
      WebGLProfiler.instrument(window.profiler)
    }
    window.profiler.start()
    await inFrames(2, () => draw())
    window.memoryNow = async () => (await window.profiler.report()).memory
    window.kept = []
    window.bytesAfter = async (work) => {
      const before = (await memoryNow()).bytes
      window.kept.push(work())
      if (window.gl?.getError()) return 'refused'
      return (await memoryNow()).bytes - before
    }
    window.texture = (target = gl.TEXTURE_2D) => {
      window.kept.push(gl.createTexture())
      gl.bindTexture(target, window.kept.at(-1))
      return target
    }
  }, api)
  return page
}

async function expectBytes(api, cases) {
  const page = await open(api)
  const found = []
  for (const [code] of cases)
    found.push([code, await page.evaluate(`bytesAfter(() => { ${code} })`)])
  expect(found).toEqual(cases)
}

const TEXEL_BYTES = {
  1: 'R8 R8_SNORM R8I R8UI',
  2: 'RG8 RG8_SNORM RG8I RG8UI R16F R16I R16UI RGB565 RGBA4 RGB5_A1 DEPTH_COMPONENT16',
  3: 'RGB8 SRGB8 RGB8_SNORM RGB8I RGB8UI',
  4: 'RGBA8 SRGB8_ALPHA8 RGBA8_SNORM RGBA8I RGBA8UI RG16F RG16I RG16UI R32F R32I R32UI RGB10_A2 RGB10_A2UI R11F_G11F_B10F RGB9_E5 DEPTH_COMPONENT24 DEPTH_COMPONENT32F DEPTH24_STENCIL8',
  6: 'RGB16F RGB16I RGB16UI',
  8: 'RGBA16F RGBA16I RGBA16UI RG32F RG32I RG32UI DEPTH32F_STENCIL8',
  12: 'RGB32F RGB32I RGB32UI',
  16: 'RGBA32F RGBA32I RGBA32UI',
}
const eachFormat = (table, caseOf) =>
  Object.entries(table).flatMap(([bytes, names]) =>
    names.split(' ').map((name) => caseOf(name, bytes)),
  )

describe('WebGL', () => {
  test('every sized format', () =>
    expectBytes(
      'webgl2',
      eachFormat(TEXEL_BYTES, (name, bytes) => [
        `gl.texStorage2D(texture(), 1, gl.${name}, 5, 3)`,
        15 * bytes,
      ]),
    ))

  test('unsized formats', () =>
    expectBytes('webgl', [
      ...[
        ['RGBA', 'gl.UNSIGNED_BYTE', 4],
        ['RGB', 'gl.UNSIGNED_BYTE', 3],
        ['LUMINANCE_ALPHA', 'gl.UNSIGNED_BYTE', 2],
        ['ALPHA', 'gl.UNSIGNED_BYTE', 1],
        ['RGB', 'gl.UNSIGNED_SHORT_5_6_5', 2],
        ['RGBA', "gl.getExtension('OES_texture_float') && gl.FLOAT", 16],
        ['RGBA', "gl.getExtension('OES_texture_half_float').HALF_FLOAT_OES", 8],
        ['DEPTH_COMPONENT', "gl.getExtension('WEBGL_depth_texture') && gl.UNSIGNED_SHORT", 2],
        ['DEPTH_STENCIL', "gl.getExtension('WEBGL_depth_texture').UNSIGNED_INT_24_8_WEBGL", 4],
      ].map(([format, type, bytes]) => [
        `gl.texImage2D(texture(), 0, gl.${format}, 5, 3, 0, gl.${format}, ${type}, null)`,
        15 * bytes,
      ]),
      ['gl.texImage2D(texture(), 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, new ImageData(7, 2))', 42],
    ]))

  test('compressed formats take the one size that the browser accepts for them', async () => {
    const results = await (
      await open('webgl2')
    ).evaluate(async () => {
      for (const name of gl.getSupportedExtensions())
        if (/compress/.test(name)) gl.getExtension(name)
      const results = []
      for (const format of gl.getParameter(gl.COMPRESSED_TEXTURE_FORMATS)) {
        const upload = (bytes) =>
          gl.compressedTexImage2D(window.texture(), 0, format, 44, 52, 0, new Uint8Array(bytes))
        const bytes = await bytesAfter(() => upload(0) ?? gl.getError())
        results.push([format, (await bytesAfter(() => upload(bytes))) === bytes])
      }
      return results
    })
    expect(results.length).toBeGreaterThan(30)
    expect(results.filter(([, isAccepted]) => !isAccepted)).toEqual([])
  })

  test('levels, faces, layers, samples, buffers, and what replaces or frees them', () => {
    const image = (target, level, size) =>
      `gl.texImage2D(${target}, ${level}, gl.RGBA, ${size}, ${size}, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);`
    const renderbuffer = 'gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());'
    return expectBytes('webgl2', [
      ['gl.texStorage2D(texture(), 4.3, gl.RGBA8, 10.5, 3)', (30 + 5 + 2 + 1) * 4],
      [`${image('gl.TEXTURE_2D', 0, 64)} gl.getError()`, 0],
      ['gl.texStorage2D(texture(gl.TEXTURE_CUBE_MAP), 2, gl.R8, 4, 4)', 6 * (16 + 4)],
      ['gl.texStorage3D(texture(gl.TEXTURE_2D_ARRAY), 2, gl.R8, 4, 4, 6)', 6 * (16 + 4)],
      ['gl.texStorage3D(texture(gl.TEXTURE_3D), 3, gl.R8, 4, 4, 6)', 96 + 12 + 1],
      [
        'gl.texImage3D(texture(gl.TEXTURE_3D), 0, gl.RG8, 2, 3, 4, 0, gl.RG, gl.UNSIGNED_BYTE, null)',
        48,
      ],
      ['gl.texStorage3D(texture(gl.TEXTURE_2D_ARRAY), 1, gl.R8, 4, 4, 1e5); gl.getError()', 0],
      [image('texture()', 0, 8), 256],
      ['gl.generateMipmap(gl.TEXTURE_2D)', (16 + 4 + 1) * 4],
      [image('gl.TEXTURE_2D', 0, 16), 1024 - 256],
      ['gl.deleteTexture(gl.getParameter(gl.TEXTURE_BINDING_2D))', -1024 - 84],
      [
        `${image('texture()', 0, 8)} gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 1); gl.generateMipmap(gl.TEXTURE_2D)`,
        256 + 64,
      ],
      [
        `texture(gl.TEXTURE_CUBE_MAP); for (let face = 0; face < 6; face++) ${image('0x8515 + face', 0, 2)} gl.generateMipmap(gl.TEXTURE_CUBE_MAP)`,
        6 * 20,
      ],
      ['gl.copyTexImage2D(texture(), 0, gl.RGB, 0, 0, 4, 2, 0)', 24],
      [`${image('texture()', 0, 100_000)} gl.getError()`, 0],
      [`${renderbuffer} gl.renderbufferStorage(gl.RENDERBUFFER, gl.STENCIL_INDEX8, 5, 3)`, 15],
      [
        `${renderbuffer} gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA8, 5, 3)`,
        240,
      ],
      ['gl.deleteRenderbuffer(gl.getParameter(gl.RENDERBUFFER_BINDING))', -240],
      [
        'gl.bindBuffer(gl.COPY_READ_BUFFER, gl.createBuffer()); gl.bufferData(gl.COPY_READ_BUFFER, 1000, gl.STATIC_DRAW)',
        1000,
      ],
      [
        'gl.bufferData(gl.COPY_READ_BUFFER, new Float32Array(100), gl.STATIC_DRAW, 10, 20)',
        80 - 1000,
      ],
      ['gl.deleteBuffer(gl.getParameter(gl.COPY_READ_BUFFER_BINDING))', -80],
    ])
  })

  test('lets go of what the page drops, and of all at a loss', async () => {
    const page = await open('webgl2')
    const [made, collected, lost] = await page.evaluate(async () => {
      gl.texStorage2D(window.texture(), 1, gl.RGBA8, 64, 64)
      gl.texStorage2D(window.texture(), 1, gl.RGBA8, 16, 16)
      window.kept.shift()
      const made = await memoryNow()
      for (let tries = 0; tries < 50 && (await memoryNow()).bytes === made.bytes; tries++) {
        await window.gc({ type: 'major', execution: 'async' })
        await sleep(20)
      }
      const collected = await memoryNow()
      gl.getExtension('WEBGL_lose_context').loseContext()
      await new Promise((resolve) => gl.canvas.addEventListener('webglcontextlost', resolve))
      return [made, collected, await memoryNow()]
    })
    expect(made).toMatchObject({ bytes: 16_384 + 1024 + 64, isPartial: true, atContextLoss: null })
    expect(collected).toMatchObject({ bytes: 1024 + 64, peakBytes: made.bytes })
    expect(collected.resources.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      'texture 16×16 RGBA8',
      'canvas 4×4',
    ])
    expect(lost).toMatchObject({
      bytes: 0,
      resources: [],
      atContextLoss: { bytes: 1088, resources: collected.resources },
    })
  })

  test('a pool that is older than the profiler is no leak', async () => {
    const { findings, memory } = await (
      await session.open()
    ).evaluate(async () => {
      const { gl, draw } = createWorkload('webgl2', 4)
      const pool = Array.from({ length: 20 }, () => gl.createBuffer())
      const profiler = new WebGLProfiler(gl)
      WebGLProfiler.instrument(profiler)
      profiler.start()
      await inFrames(pool.length, (frame) => {
        gl.bindBuffer(gl.COPY_READ_BUFFER, pool[frame])
        gl.bufferData(gl.COPY_READ_BUFFER, 1000, gl.STATIC_DRAW)
        draw()
      })
      window.pool = pool
      return profiler.report()
    })
    expect(memory.resources[0]).toMatchObject({ count: 20, bytes: 20_000, stack: [] })
    expect(findings.filter(({ kind }) => kind === 'leak')).toEqual([])
  })

  test('the overlay shows the total', async () => {
    const page = await open('webgl2')
    await page.evaluate(() => {
      gl.texStorage2D(window.texture(), 1, gl.RGBA8, 1024, 1024)
      WebGLProfiler.showOverlay(window.profiler)
    })
    await expect(page.waitForSelector('>>> ::-p-text(memory ≥ 4 MB)')).resolves.toBeTruthy()
  })
})

describe('WebGPU', () => {
  const texture = (descriptor) => `kept.push(device.createTexture({ usage: 4, ${descriptor} }))`
  const BLOCK_BYTES = {
    1: 'r8unorm r8sint stencil8',
    2: 'rg8snorm r16float depth16unorm',
    4: 'rgba8unorm-srgb bgra8unorm rg16uint r32float rgb10a2unorm rg11b10ufloat rgb9e5ufloat depth24plus depth24plus-stencil8 depth32float',
    8: 'rgba16float rg32sint depth32float-stencil8',
    16: 'rgba32float',
    [8 / 16]: 'bc1-rgba-unorm bc4-r-snorm etc2-rgb8unorm etc2-rgb8a1unorm eac-r11unorm',
    [16 / 16 + '.0']:
      'bc3-rgba-unorm bc5-rg-unorm bc7-rgba-unorm etc2-rgba8unorm eac-rg11snorm astc-4x4-unorm',
    [16 / 64]: 'astc-8x8-unorm',
  }

  test('formats, levels, layers, samples and buffers', () =>
    expectBytes('webgpu', [
      ...eachFormat(BLOCK_BYTES, (name, bytes) => [
        texture(`format: '${name}', size: [16, 8]`),
        128 * bytes,
      ]),
      [texture("format: 'bc1-rgba-unorm', size: [8, 8], mipLevelCount: 4"), (4 + 1 + 1 + 1) * 8],
      [texture("format: 'r8unorm', size: [4, 4, 6], mipLevelCount: 2"), 6 * 20],
      [
        texture("format: 'r8unorm', size: [4, 4, 6], mipLevelCount: 3, dimension: '3d'"),
        96 + 12 + 1,
      ],
      [texture("format: 'r8unorm', size: [4, 4], sampleCount: 4, usage: 16"), 64],
      ['window.buffer = device.createBuffer({ size: 1000, usage: 32 })', 1000],
      ['buffer.destroy(); buffer.destroy()', -1000],
      [
        `window.context = new OffscreenCanvas(10, 5).getContext('webgpu')
        context.configure({ device, format: 'rgba16float' }); context.getCurrentTexture()`,
        400,
      ],
      ['context.canvas.width = 20; context.getCurrentTexture()', 400],
      ['context.unconfigure()', -800],
    ]))

  test('a resource lasts as long as a view, bind group or bundle of it', async () => {
    const page = await open('webgpu')
    await page.evaluate(() => {
      const texture = (label) =>
        device.createTexture({ label, size: [4, 4], format: 'r8unorm', usage: 4 })
      const buffer = (label) => device.createBuffer({ label, size: 16, usage: 32 | 64 })
      const groupOf = (type, resource) => {
        const entries = [{ binding: 0, visibility: 2, [type]: {} }]
        const layout = device.createBindGroupLayout({ entries })
        return device.createBindGroup({ layout, entries: [{ binding: 0, resource }] })
      }
      const encoder = device.createRenderBundleEncoder({ colorFormats: ['r8unorm'] })
      encoder.setVertexBuffer(0, buffer('vertices'))
      encoder.setBindGroup(0, groupOf('buffer', { buffer: buffer('uniforms') }))
      const group = groupOf('texture', texture('bound').createView())
      window.kept.push(texture('viewed').createView(), group, encoder.finish())
      texture('dropped').createView()
    })
    const namesOnceFewerThan = (count) =>
      page.evaluate(async (count) => {
        for (let tries = 0; tries < 50 && (await memoryNow()).resources.length >= count; tries++) {
          await window.gc({ type: 'major', execution: 'async' })
          await sleep(20)
        }
        return (await memoryNow()).resources.map(({ name }) => name).sort()
      }, count)
    expect(await namesOnceFewerThan(5)).toEqual(['bound', 'uniforms', 'vertices', 'viewed'])
    await page.evaluate(() => void (window.kept = []))
    expect(await namesOnceFewerThan(1)).toEqual([])
  })
})
