/* global createWorkload, setAwkwardState, readGlState, readCanvas */
import { launchChromium, useBrowser } from '../support/browser.js'
import { useFolder } from '../support/cli.js'
import { needs } from '../support/needs.js'
import { NO_TIMER_FLAGS } from '../support/flags.mjs'
import {
  launchFirefox,
  LLVMPIPE_FLAGS,
  UNTHREADED_LLVMPIPE_OPTIONS,
} from '../support/other-browsers.mjs'

const TYPES = ['webgl2', 'webgl']
const folder = useFolder()

describe('SwiftShader', () => testTimers(launchChromium, 'reliable'))
describe('Chromium with no timer', () =>
  testTimers(() => launchChromium(NO_TIMER_FLAGS), 'unavailable'))
needs('Firefox').describe('Firefox', () => testTimers(launchFirefox, 'unavailable'))
needs('llvmpipe').describe('llvmpipe', () =>
  testTimers(() => launchChromium(LLVMPIPE_FLAGS, UNTHREADED_LLVMPIPE_OPTIONS), 'unreliable'),
)

/** Runs in the page. Stands in for a driver on which the sync timer's drain returns at once. */
function skipReadsOfClearedTargets() {
  const { prototype } = WebGL2RenderingContext
  const { readPixels } = prototype
  let wasCleared = false
  prototype.clear = () => (wasCleared = true)
  prototype.readPixels = function (...args) {
    if (!wasCleared) readPixels.apply(this, args)
    wasCleared = false
  }
}

function testTimers(launch, verdict) {
  const session = useBrowser(launch)

  test.each(TYPES)(
    `the self-check finds %s ${verdict}, leaves no trace, and steers 'auto'`,
    async (type) => {
      const page = await session.open()
      const found = await page.evaluate(async (type) => {
        const { gl, canvas } = createWorkload(type, 32)
        const picture = canvas.toDataURL()
        const timerChosen = () => {
          const profiler = new WebGLProfiler(gl, { timer: 'auto' })
          profiler.start()
          profiler.stop()
          return profiler.report()
        }
        setAwkwardState(gl)
        const before = readGlState(gl)
        const first = await timerChosen()
        const check = await WebGLProfiler.checkTimer(gl)
        const second = await timerChosen()
        return {
          check,
          first,
          second,
          before,
          after: readGlState(gl),
          isSamePicture: picture === canvas.toDataURL(),
        }
      }, type)
      expect(found.check).toMatchObject({ verdict, syncVerdict: 'reliable' })
      expect(found.after).toEqual(found.before)
      expect(found).toMatchObject({ isSamePicture: true, before: { error: 0 } })
      expect(found.first).toMatchObject({
        timer: verdict === 'unavailable' ? 'sync' : 'query',
        verdict: null,
      })
      expect(found.second).toMatchObject({
        timer: verdict === 'reliable' ? 'query' : 'sync',
        verdict: verdict === 'unavailable' ? null : verdict,
        syncVerdict: verdict === 'reliable' ? null : 'reliable',
      })
    },
  )

  test("a drain that doesn't wait fails the self-check, and the report says so", async () => {
    const page = await session.open()
    await page.evaluate(skipReadsOfClearedTargets)
    const { check, text } = await page.evaluate(async () => {
      const { gl } = createWorkload('webgl2', 32)
      const check = await WebGLProfiler.checkTimer(gl)
      const profiler = new WebGLProfiler(gl, { timer: 'sync' })
      profiler.start()
      profiler.stop()
      return { check, text: WebGLProfiler.formatReport(await profiler.report()) }
    })
    expect(check).toMatchObject({ verdict, syncVerdict: 'unreliable' })
    expect(text).toMatch(/WARNING +The sync timer failed its self-check/)
  })

  test.each(TYPES)(
    'the sync timer bills the right scope in %s, whatever state is set at the boundary',
    async (type) => {
      const page = await session.open()
      async function timeScopes(type) {
        const { gl, draw, drawsFor } = createWorkload(type)
        const draws = Math.max(drawsFor(150), 6)
        const profiler = new WebGLProfiler(gl, { timer: 'sync' })
        profiler.start()
        profiler.withContext('all', () => {
          profiler.withContext('light', draw)
          profiler.withContext('heavy', () => (draw(draws), setAwkwardState(gl)))
          profiler.withContext('after', () => gl.getError())
        })
        profiler.stop()
        return (await profiler.report()).scopes.map(({ gpuMs }) => gpuMs.max)
      }
      // A delay on a busy machine only adds, so the shorter of two times is the fair one.
      const first = await page.evaluate(timeScopes, type)
      const second = await page.evaluate(timeScopes, type)
      const [, , light, heavy, after] = first.map((ms, index) => Math.min(ms, second[index]))
      expect(heavy).toBeGreaterThan(Math.max(40, 2 * light, 2 * after))
    },
  )

  test('the sync timer flushes before it drains a GPU, and never a software renderer', async () => {
    const page = await session.open()
    const [software, hardware] = await page.evaluate(() =>
      ['llvmpipe (LLVM 15.0.6, 256 bits)', 'Adreno (TM) 650'].map((renderer) => {
        const { gl } = createWorkload('webgl2', 16)
        const { UNMASKED_RENDERER_WEBGL } = gl.getExtension('WEBGL_debug_renderer_info')
        const getParameter = gl.getParameter.bind(gl)
        gl.getParameter = (name) =>
          name === UNMASKED_RENDERER_WEBGL ? renderer : getParameter(name)
        const calls = []
        for (const name of ['flush', 'clear', 'readPixels']) gl[name] = () => calls.push(name)
        const profiler = new WebGLProfiler(gl, { timer: 'sync' })
        profiler.start()
        profiler.dispose()
        return [...new Set(calls)]
      }),
    )
    expect(software).toEqual(['clear', 'readPixels'])
    expect(hardware).toEqual(['flush', 'clear', 'readPixels'])
  })

  test.each(TYPES)('the sync timer changes no pixel in %s', async (type) => {
    const page = await session.open()
    const [off, on] = await page.evaluate(
      (type) =>
        [false, true].map((isOn) => {
          const { gl, draw } = createWorkload(type, 16)
          const profiler = new WebGLProfiler(gl, { timer: 'sync' })
          if (isOn) profiler.start()
          const steps = [
            () => gl.clearColor(0, 1, 0, 1),
            () => (gl.enable(gl.SCISSOR_TEST), gl.scissor(4, 4, 6, 6)),
            () => gl.clear(gl.COLOR_BUFFER_BIT),
            () => gl.colorMask(false, false, false, false),
            draw,
            () => (gl.colorMask(true, false, true, true), gl.scissor(0, 0, 8, 16)),
            draw,
            () => gl.readBuffer && gl.enable(gl.RASTERIZER_DISCARD),
            draw,
          ]
          for (const step of steps) profiler.withContext('step', step)
          profiler.dispose()
          return [readCanvas(gl), gl.getError()]
        }),
      type,
    )
    expect(on).toEqual(off)
    expect(new Set(off[0].split(',')).size).toBeGreaterThan(4)
  })

  test('the example page shows the verdict', async () => {
    const page = await session.open('/examples/self-check.html')
    await page.waitForSelector('h2[class]')
    expect(await page.$eval('h2', ({ textContent }) => textContent)).toBe(verdict)
    expect(await page.$eval('h3', ({ textContent }) => textContent)).toBe('Sync timer: reliable')
  })
}

needs('Firefox').describe('Firefox with privileged extensions', () => {
  const session = useBrowser(() => launchFirefox({ withTimer: true }))

  test('WebGL2 is timed through the WebGL1 extension', async () => {
    const page = await session.open()
    const found = await page.evaluate(async () => {
      const { gl, draw } = createWorkload()
      const profiler = new WebGLProfiler(gl)
      profiler.start()
      profiler.withContext('a', () => profiler.withContext('b', () => draw(4)))
      profiler.stop()
      const { timer, scopes } = await profiler.report()
      return {
        timer,
        paths: scopes.map(({ path }) => path.join('>')),
        isTimed: scopes[0].gpuMs.max > 0,
        error: gl.getError(),
      }
    })
    expect(found).toEqual({
      timer: 'query',
      paths: ['profile', 'profile>a', 'profile>a>b'],
      isTimed: true,
      error: 0,
    })
  })
})

describe('doctor', () => {
  test('exits 1 unless reliable', () => {
    // Chromium obeys the last of two flags, so this wrapper takes the timer away.
    const script = `#!/bin/sh\nexec "${process.env.CHROME_PATH ?? 'chromium'}" "$@" --use-angle=swiftshader-webgl --disable-gpu\n`
    const { status, stdout } = folder.run([
      'doctor',
      '--json',
      '--browser',
      folder.writeProgram('browser', script),
    ])
    expect(JSON.parse(stdout)).toMatchObject({
      verdict: 'unavailable',
      use: 'sync',
      check: { syncVerdict: 'reliable' },
      timers: { webgl2: false },
    })
    expect(status).toBe(1)
  })

  test('names a missing browser', () => {
    expect(folder.run(['doctor', '--browser', 'nowhere'])).toMatchObject({
      status: 2,
      stderr: 'error: there is no browser at nowhere\n',
    })
  })
})
