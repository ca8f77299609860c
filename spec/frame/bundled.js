// An app with the profiler in its own bundle.
import { instrument, showOverlay, WebGLProfiler } from '../../lib/index.js'

const gl = document.querySelector('canvas').getContext('webgl2')
const profiler = (window.profiler = new WebGLProfiler(gl, { timer: 'sync' }))
instrument(profiler)
showOverlay(profiler)
profiler.start()
requestAnimationFrame(function tick() {
  gl.clear(gl.COLOR_BUFFER_BIT)
  requestAnimationFrame(tick)
})
