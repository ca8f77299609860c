/* global createWorkload, sleep */
import { withBrowser } from './support.mjs'

async function fillRecorder() {
  const { gl, drain } = createWorkload('webgl2', 4)
  const profiler = (window.profiler = new WebGLProfiler(gl))
  window.issueFrame = () => {
    profiler.beginFrame()
    for (let scope = 0; scope < 100; scope++) profiler.withContext(`scope ${scope}`, () => {})
    profiler.endFrame()
  }
  profiler.start()
  for (let frame = 1; frame <= 3700; frame++) {
    window.issueFrame()
    if (frame % 20 > 0) continue
    drain()
    await sleep(25)
  }
  return (await profiler.report()).frames
}

/** The longest wait between two turns of a message loop, while the page goes on drawing frames. */
async function longestBlockMs(method) {
  let isDone = false
  let longestMs = 0
  let lastMs = performance.now()
  const { port1, port2 } = new MessageChannel()
  const stopped = new Promise((resolve) => {
    port1.onmessage = () => {
      longestMs = Math.max(longestMs, performance.now() - lastMs)
      lastMs = performance.now()
      if (isDone) resolve()
      else port2.postMessage(0)
    }
  })
  port2.postMessage(0)
  requestAnimationFrame(function tick() {
    window.issueFrame()
    if (!isDone) requestAnimationFrame(tick)
  })
  const startMs = performance.now()
  await window.profiler[method]()
  isDone = true
  await stopped
  return { longestMs, totalMs: performance.now() - startMs }
}

export default (result) =>
  withBrowser(async (open) => {
    const page = await open()
    await (await page.createCDPSession()).send('Browser.setDownloadBehavior', { behavior: 'deny' })
    const frames = await page.evaluate(fillRecorder)
    if (frames !== 3600) throw new Error(`The recorder holds ${frames} frames, not 3,600.`)
    for (const method of [
      'exportSpeedscopeProfile',
      'downloadWhenReady',
      'exportChromeTrace',
      'report',
    ]) {
      const { longestMs, totalMs } = await page.evaluate(longestBlockMs, method)
      result(`longest block in ${method}(), 3,600 frames of 100`, longestMs, {
        unit: ' ms',
        atMost: 50,
        detail: `${Math.round(totalMs)} ms in all`,
      })
    }
  })
