/* global createWorkload, inFrames, sleep, readCanvas */
import { useBrowser } from '../support/browser.js'
import { workRows } from '../support/rows.js'

const session = useBrowser()
const rowsOf = ({ scopes }) =>
  Object.fromEntries(scopes.map((scope) => [scope.path.join(' > '), scope]))

test('all callbacks of a tick, and what awaits them, are one frame; ticks with no work are none', async () => {
  const page = await session.open()
  const report = await page.evaluate(async () => {
    const { gl, draw } = createWorkload('webgl2', 4)
    const profiler = new WebGLProfiler(gl)
    WebGLProfiler.instrument(profiler)
    profiler.start()
    const awaiting = async () => {
      for (let frame = 0; frame < 5; frame++) {
        await new Promise(requestAnimationFrame)
        for (let hop = 0; hop < 20; hop++) await null
        draw(4)
      }
    }
    await Promise.all([
      inFrames(5, () => draw(1)),
      inFrames(5, () => draw(2)),
      awaiting(),
      inFrames(12, () => {}),
    ])
    draw(3)
    await sleep(1000)
    profiler.stop()
    return profiler.report()
  })
  const rows = rowsOf(report)
  expect(report.frames).toBe(5)
  expect([rows.frame.draws, rows['outside frames'].draws]).toEqual([7, 3])
  expect(rows['outside frames'].gpuMs.max).toBeLessThan(500)
})

test("the app's own frames take over from animation frames", async () => {
  const page = await session.open()
  const report = await page.evaluate(async () => {
    const { gl, draw } = createWorkload('webgl2', 4)
    const profiler = new WebGLProfiler(gl)
    WebGLProfiler.instrument(profiler)
    profiler.start()
    await inFrames(3, () => {
      draw()
      for (let frame = 0; frame < 2; frame++) {
        profiler.beginFrame()
        draw()
        profiler.endFrame()
      }
    })
    return profiler.report()
  })
  expect(report.frames).toBe(6)
})

test.each(['query', 'sync'])(
  'every kind of work gets a scope, and nothing of our own does, with the %s timer',
  async (timer) => {
    const page = await session.open()
    const { report, error } = await page.evaluate(async (timer) => {
      const { gl } = createWorkload('webgl2', 4)
      const multiDraw = gl.getExtension('WEBGL_multi_draw')
      const [texture, target] = [gl.createTexture(), gl.createFramebuffer()]
      gl.bindTexture(gl.TEXTURE_2D, texture)
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer())
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint8Array([0, 1, 2]), gl.STATIC_DRAW)
      const profiler = new WebGLProfiler(gl, { timer })
      WebGLProfiler.instrument(profiler, { detail: 'draw' })
      profiler.start()
      await inFrames(1, () => {
        gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 1])
        gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 2)
        gl.drawRangeElements(gl.TRIANGLES, 0, 2, 3, gl.UNSIGNED_BYTE, 0)
        multiDraw.multiDrawArraysWEBGL(gl.TRIANGLES, [0], 0, [3], 0, 1)
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
        gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 4, 4)
        gl.generateMipmap(gl.TEXTURE_2D)
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, target)
        gl.framebufferTexture2D(
          gl.DRAW_FRAMEBUFFER,
          gl.COLOR_ATTACHMENT0,
          gl.TEXTURE_2D,
          texture,
          0,
        )
        gl.blitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, gl.COLOR_BUFFER_BIT, gl.NEAREST)
        readCanvas(gl)
      })
      profiler.stop()
      return { report: await profiler.report(), error: gl.getError() }
    }, timer)
    expect(workRows(report).map(({ path, calls }) => [path.length, path.at(-1), calls])).toEqual([
      [1, 'frame', 1],
      [2, 'canvas', 1],
      [3, 'clear', 1],
      [3, 'shader', 1],
      [4, 'drawArraysInstanced', 1],
      [4, 'drawRangeElements', 1],
      [4, 'multiDrawArraysWEBGL', 1],
      [2, 'uploads', 1],
      [2, 'copies', 1],
      [2, 'mipmaps', 1],
      [2, 'target of blit', 1],
      [3, 'blit', 1],
      [2, 'read-backs', 1],
    ])
    expect(report.notes.join()).toMatch(/clears and uploads.*may be shared/)
    expect(error).toBe(0)
  },
)

test("in WebGL1, extension draws are seen, and the page's timer is answered", async () => {
  const page = await session.open()
  const { report, theirMs, error } = await page.evaluate(async () => {
    const { gl } = createWorkload('webgl')
    const [instancing, timer] = ['ANGLE_instanced_arrays', 'EXT_disjoint_timer_query'].map((name) =>
      gl.getExtension(name),
    )
    const profiler = new WebGLProfiler(gl)
    WebGLProfiler.instrument(profiler)
    profiler.start()
    const query = timer.createQueryEXT()
    await inFrames(1, () => {
      timer.beginQueryEXT(timer.TIME_ELAPSED_EXT, query)
      instancing.drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 8)
      timer.endQueryEXT(timer.TIME_ELAPSED_EXT)
    })
    while (!timer.getQueryObjectEXT(query, timer.QUERY_RESULT_AVAILABLE_EXT)) await sleep(10)
    return {
      report: await profiler.report(),
      theirMs: timer.getQueryObjectEXT(query, timer.QUERY_RESULT_EXT) / 1e6,
      error: gl.getError(),
    }
  })
  expect(report.scopes[0].draws).toBe(1)
  expect(theirMs / report.scopes[0].gpuMs.max).toBeGreaterThan(0.3)
  expect(error).toBe(0)
})

test('a scope that outlives its tick, and reused or deleted framebuffers, do no harm', async () => {
  const page = await session.open()
  const { report, error } = await page.evaluate(async () => {
    const { gl, draw } = createWorkload('webgl2', 4)
    const profiler = new WebGLProfiler(gl)
    WebGLProfiler.instrument(profiler, { detail: 'pass' })
    profiler.start()
    await inFrames(1, () => {
      const framebuffer = gl.createFramebuffer()
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
      for (const size of [8, 16]) {
        const texture = gl.createTexture()
        gl.bindTexture(gl.TEXTURE_2D, texture)
        gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, size, size)
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
        gl.viewport(0, 0, size, size)
        draw()
      }
      gl.deleteFramebuffer(framebuffer)
      draw()
      profiler.pushContext('load')
    })
    profiler.popContext('load')
    return { report: await profiler.report(), error: gl.getError() }
  })
  expect(workRows(report).map(({ path }) => path.at(-1))).toEqual([
    'frame',
    'target of shader',
    'target of shader #2',
    'canvas',
    'load',
  ])
  expect(error).toBe(0)
})
