/* global createWorkload */
import { median, withBrowser } from './support.mjs'

/** Times the very same draws both ways, so that the machine's noise affects each side alike. */
async function timerOverWallClock(type, ms) {
  const { gl, draw, wallMs, drawsFor } = createWorkload(type)
  const draws = drawsFor(ms)
  const profiler = new WebGLProfiler(gl)
  const ratios = []
  for (let round = 0; round < 15; round++) {
    profiler.start()
    const reference = wallMs(() => profiler.withContext('draws', () => draw(draws)))
    profiler.stop()
    const [, open, close] = JSON.parse(await profiler.exportSpeedscopeProfile()).profiles[0].events
    ratios.push((close.at - open.at) / 1e6 / reference)
  }
  return ratios
}

export default (result) =>
  withBrowser(async (open) => {
    const page = await open()
    console.log(`     ${await page.browser().version()}`)
    for (const [type, ms] of [
      ['webgl2', 20],
      ['webgl2', 100],
      ['webgl', 20],
    ]) {
      const ratios = await page.evaluate(timerOverWallClock, type, ms)
      result(`GPU time of a ${ms} ms scope in ${type} / drained wall clock`, median(ratios), {
        atLeast: 0.95,
        atMost: 1.05,
      })
    }
  })
