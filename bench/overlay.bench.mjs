/* global createWorkload */
import { median, threadMs, withBrowser } from './support.mjs'

const ROUNDS = 7
const FRAMES = 120

/**
 * A loop of 100 scopes a frame, always profiled, and the panels to put over it. The timer is the
 * tests' simulated one. Real queries cost twenty times as much as either panel, so their noise
 * would drown both, and the overlay reads the same history either way.
 */
async function setUp() {
  const { default: Stats } = await import('/node_modules/stats-gl/dist/main.js')
  const { SimGpu } = await import('/spec/support/sim-gpu.js')
  const workload = createWorkload('webgl2', 4)
  const clock = { nowMs: 0, task: { startMs: 0 } }
  const gpu = new SimGpu(clock, { resultDelayMs: 0 })
  const profiler = new WebGLProfiler(gpu.gl)
  // Every time on the panel changes at every update.
  const draw = () => gpu.draw(Math.random() * 0.2)
  const names = Array.from({ length: 10 }, (_, index) => `scope ${index}`)
  // Three graphs, but no init(): its timer queries are no part of its panel.
  const stats = new Stats({ trackGPU: true })
  let isStatsShown = false
  let hide = () => {}
  profiler.start()

  window.show = (panel) => {
    hide()
    isStatsShown = panel === 'stats'
    if (isStatsShown) document.body.append(stats.dom)
    hide = panel === 'overlay' ? WebGLProfiler.showOverlay(profiler) : () => stats.dom.remove()
  }
  window.runFrames = async (count) => {
    for (let frame = 0; frame < count; frame++) {
      await new Promise(requestAnimationFrame)
      clock.nowMs = performance.now()
      clock.task = { startMs: clock.nowMs }
      if (isStatsShown) stats.begin()
      workload.draw()
      profiler.beginFrame()
      for (const pass of names) {
        profiler.pushContext(pass)
        for (let child = 1; child < names.length; child++) profiler.withContext(names[child], draw)
        profiler.popContext()
      }
      profiler.endFrame()
      if (isStatsShown) {
        stats.end()
        stats.update()
      }
    }
  }
}

export default (result) =>
  withBrowser(async (open) => {
    const page = await open()
    await page.evaluate(setUp)
    const panels = ['none', 'overlay', 'stats']
    const samplesMs = { none: [], overlay: [], stats: [] }
    for (let round = -1; round < ROUNDS; round++) {
      // In turn, so that no side always follows another's garbage.
      panels.push(panels.shift())
      for (const panel of panels) {
        await page.evaluate((panel) => (window.show(panel), window.runFrames(15)), panel)
        const ms = await threadMs(page, () => page.evaluate((n) => window.runFrames(n), FRAMES))
        if (round >= 0) samplesMs[panel].push(ms / FRAMES)
        if (panel !== 'overlay') continue
        const rows = await page.$$eval('>>> [role=row]', (rows) => rows.map((row) => row.innerText))
        if (!/^scope\s+0\s+[\d<]/.test(rows[2]))
          throw new Error(`The overlay showed no times: ${rows}`)
      }
    }
    const addedMs = (panel) =>
      median(samplesMs[panel].map((ms, round) => ms - samplesMs.none[round]))
    const each = (ms) => `${(ms * 1000).toFixed(0)} µs`
    result(
      "main-thread CPU added by the overlay / by stats-gl's panel",
      addedMs('overlay') / addedMs('stats'),
      {
        atLeast: 0,
        atMost: 1,
        detail: `${each(addedMs('overlay'))} / ${each(addedMs('stats'))} a frame, on top of ${each(median(samplesMs.none))}`,
      },
    )
  })
