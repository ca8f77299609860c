// Stutter in the overlay of a phone, which has no GPU timer and no sampler.
/* global app, startApp */
import { AUTO_PAGE } from '../support/auto.js'
import { launchChromium, useBrowser } from '../support/browser.js'
import { ROOT, until } from '../support/cli.js'
import { buildEnginePages } from '../support/engine-pages.mjs'
import { NO_TIMER_FLAGS } from '../support/flags.mjs'
import { overlayOf } from '../support/overlay-app.js'

const session = useBrowser(() => launchChromium(NO_TIMER_FLAGS))

async function openRunning(width = 700) {
  const page = await session.open(AUTO_PAGE, (each) => each.setViewport({ width, height: 600 }))
  await page.evaluate(() => void (window.app = startApp('game')))
  await until(() => page.evaluate(() => app.frames > 40))
  return overlayOf(page)
}

test("a compile on a tap is named, though only the GPU's process waits for it", async () => {
  const { page, shows } = await openRunning()
  await page.evaluate(() => {
    const { gl } = app
    const steps = Array.from({ length: 1500 }, (_, at) => `x = sin(x + ${at}.5);`).join('')
    app.gl.canvas.onclick = () => {
      const program = gl.createProgram()
      for (const [stage, source] of [
        [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.; }'],
        [
          gl.FRAGMENT_SHADER,
          `void main() { highp float x = gl_FragCoord.x; ${steps} gl_FragColor = vec4(x); }`,
        ],
      ]) {
        const shader = gl.createShader(stage)
        gl.shaderSource(shader, `#define SHADER_NAME BossSkin\n${source}`)
        gl.compileShader(shader)
        gl.attachShader(program, shader)
      }
      gl.linkProgram(program)
      gl.useProgram(program)
    }
  })
  await page.click('#game')
  await shows(/ (ms|s)\s+compiling "BossSkin"/)
})

test('a callback that keeps missing the refresh is named', async () => {
  const { page, shows } = await openRunning()
  await page.evaluate(() => {
    setInterval(function findPath() {
      for (const endMs = performance.now() + 36; performance.now() < endMs;);
    }, 200)
  })
  await shows(/script in findPath \(frame \d+ and \d+ more/)
})

test('the badge shows stutter that has no cause, and Slowest goes to it', async () => {
  const { page, shows, press, text } = await openRunning(400)
  // No callback of the page's runs this.
  const frame = await page.evaluate(() => {
    for (const endMs = performance.now() + 700; performance.now() < endMs;);
    return app.frames
  })
  await shows(/· \d+ (slow frame|finding)/)
  await press('CPU times only')
  await press('Slowest')
  expect(Math.abs(/^Frame (\d+)/.exec(await text())[1] - frame)).toBeLessThan(3)
})

test('Measure GPU asks a page at rest for a frame, and makes do with few', async () => {
  const { page, shows, press } = await openRunning()
  await page.evaluate(() => (app.isOver = true))
  await shows(/^No new frames/)
  await press('Measure GPU')
  await shows(/^Waiting for a frame[^]*Move or tap the scene/)
  await page.evaluate(() => requestAnimationFrame(app.render))
  await shows(/^GPU sample[^]*gameDot/)
})

test("in the user's bundle, the profiler's own work is not put down to the page", async () => {
  buildEnginePages(ROOT, ['bundled'], 'spec/frame')
  const page = await session.open('/spec/frame/build/bundled.html')
  const overlay = overlayOf(page)
  await overlay.shows(/Scope/)
  // From now on, each update of the panel takes long.
  await page.evaluate(() => {
    const { getAttribute } = Element.prototype
    let lastMs = 0
    window.slowed = 0
    Element.prototype.getAttribute = function (name) {
      if (performance.now() - lastMs > 300) {
        for (lastMs = performance.now(); performance.now() < lastMs + 120;);
        window.slowed++
      }
      return getAttribute.call(this, name)
    }
  })
  await until(() => page.evaluate('slowed > 1'))
  await new Promise((done) => setTimeout(done, 400))
  await overlay.press('By own time')
  await until(() => page.evaluate('slowed > 4'))
  const { findings, slowFrames } = await page.evaluate('profiler.report()')
  expect(slowFrames.count).toBeGreaterThan(2)
  expect(findings.filter(({ kind, when }) => kind === 'script' && when !== 'loading')).toEqual([])
})
