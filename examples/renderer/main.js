{
  const WARMUP_FRAMES = 5
  const gl = document
    .querySelector('canvas')
    .getContext('webgl2', { antialias: false, depth: false })
  const button = document.querySelector('button')
  const status = document.querySelector('output')
  if (!gl) {
    button.disabled = true
    throw new Error((status.value = 'This browser has no WebGL 2.'))
  }

  const profiler = new WebGLProfiler(gl, { warmupFrames: WARMUP_FRAMES, timer: 'auto' })
  if (!WebGLProfiler.isSupported(gl)) {
    status.value =
      'This browser has no GPU timer, so the profiler waits for the GPU. That is slower.'
  }
  const render = window.createRenderer(gl, profiler)

  // The overlay shows whatever the profiler records, and says so if that is nothing.
  WebGLProfiler.showOverlay(profiler, { collapsed: innerWidth < 700 })
  try {
    profiler.start()
  } catch (error) {
    status.value = error.message
  }

  // The scope and frame calls can stay in a shipped app: they do nothing while it is stopped.
  requestAnimationFrame(function tick(timeMs) {
    requestAnimationFrame(tick)
    profiler.beginFrame()
    render(timeMs / 1000)
    profiler.endFrame()
  })

  /** Leaves the profiler stopped, holding only these frames. */
  async function recordFrames(count) {
    if (profiler.isProfilerRunning()) profiler.stop()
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
      profiler.start()
    } catch (error) {
      status.value = error.message
    }
    button.disabled = false
  }

  window.example = { profiler, recordFrames }
}
