{
  const WARMUP_FRAMES = 5
  const gl = document
    .querySelector('canvas')
    .getContext('webgl2', { antialias: false, depth: false })
  const button = document.querySelector('button')
  const status = document.querySelector('output')

  const profiler = new WebGLProfiler(gl, { warmupFrames: WARMUP_FRAMES })
  const render = window.createRenderer(gl, profiler)

  // The scope and frame calls stay in place. They do nothing while the profiler is stopped.
  requestAnimationFrame(function tick(timeMs) {
    requestAnimationFrame(tick)
    profiler.beginFrame()
    render(timeMs / 1000)
    profiler.endFrame()
  })

  async function recordFrames(count) {
    profiler.start()
    for (let frame = 0; frame < WARMUP_FRAMES + count; frame++)
      await new Promise(requestAnimationFrame)
    profiler.stop()
  }

  button.onclick = async () => {
    button.disabled = true
    status.value = 'Recording…'
    try {
      await recordFrames(60)
      document.querySelector('pre').textContent = WebGLProfiler.formatReport(
        await profiler.report(),
      )
      await profiler.downloadWhenReady()
      status.value = 'Saved. Open the file with "webgl-profiler view", or at speedscope.app.'
    } catch (error) {
      status.value = error.message
    }
    button.disabled = false
  }

  window.example = { profiler, recordFrames }
}
