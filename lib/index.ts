// First, since all of our code must come after its mark.
export {} from './intercept/own-code.js'
export { showOverlay, type OverlayOptions } from './overlay/show-overlay.js'
export { WebGLProfiler, WebGLProfiler as default, type Options } from './api/webgl-profiler.js'
export type { Finding, FrameReport, Report, ScopeReport, Times } from './analysis/report-types.js'
export { formatReport } from './formats/report-text.js'
export { checkTimer, type TimerCheck } from './timers/self-check/check-timer.js'
export { instrument, type InstrumentOptions } from './api/instrument.js'
export { WebGPUProfiler } from './api/webgpu-profiler.js'
