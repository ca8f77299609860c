// First, since all of our code must come after its mark.
export {} from './page/hooks/own-code.js'
export { showOverlay, type OverlayOptions } from './ui/overlay/show-overlay.js'
export { WebGLProfiler, WebGLProfiler as default, type Options } from './api/webgl-profiler.js'
export type {
  Finding,
  FrameReport,
  PageReport,
  Report,
  ScopeReport,
  Times,
} from './analysis/report-types.js'
export { formatReport } from './ui/text/report-text.js'
export { checkTimer, type TimerCheck } from './core/timers/self-check/check-timer.js'
export { instrument, type InstrumentOptions } from './api/instrument.js'
export { WebGPUProfiler } from './api/webgpu-profiler.js'
