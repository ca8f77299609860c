/* global app, createWorkload, inFrames, sleep */
// What Chrome's Performance panel would show, from a real trace.
import { useBrowser } from '../support/browser.js'

const session = useBrowser()

async function tracksDuring(page, work) {
  await page.tracing.start({ categories: ['devtools.timeline', 'blink.user_timing'] })
  await work()
  const { traceEvents } = JSON.parse(new TextDecoder().decode(await page.tracing.stop()))
  const stamps = traceEvents.flatMap(({ name, args }) =>
    name === 'TimeStamp' && args.data.trackGroup === 'webgl-profiler' ? args.data : [],
  )
  return { stamps, markUs: (name) => traceEvents.find((event) => event.name === name).ts }
}

test("instrument() gives nested GPU scopes and stalls, on the clock of the page's script", async () => {
  const page = await session.open()
  await page.evaluate(() => {
    const { gl, draw } = createWorkload('webgl2', 64)
    const profiler = new WebGLProfiler(gl)
    window.app = { gl, draw, profiler, undo: WebGLProfiler.instrument(profiler) }
    profiler.start()
  })
  const run = () =>
    page.evaluate(async () => {
      performance.mark('before')
      await inFrames(4, (frame) => {
        app.profiler.withContext('water', () => app.draw(4))
        if (frame === 2)
          app.gl.readPixels(0, 0, 1, 1, app.gl.RGBA, app.gl.UNSIGNED_BYTE, new Uint8Array(4))
      })
      await app.profiler.report()
      await sleep(0)
      performance.mark('after')
    })
  const { stamps, markUs } = await tracksDuring(page, run)
  const named = (name) => stamps.filter(({ message }) => message === name)
  expect(named('water').map(({ track }) => track)).toEqual(Array(4).fill('GPU'))
  named('water').forEach(({ start, end }, at) => {
    const frame = named('frame')[at]
    expect([frame.start <= start + 200, start < end, end <= frame.end + 200]).toEqual([
      true,
      true,
      true,
    ])
  })
  expect(
    stamps.filter(({ track }) => track === 'Stalls').map(({ message }) => message),
  ).toContainEqual(expect.stringContaining('readPixels'))
  expect(Math.min(...stamps.map(({ start }) => start))).toBeGreaterThan(markUs('before') - 1000)
  expect(Math.max(...stamps.map(({ start }) => start))).toBeLessThan(markUs('after'))

  await page.evaluate(() => app.undo())
  expect((await tracksDuring(page, run)).stamps).toEqual([])
})
