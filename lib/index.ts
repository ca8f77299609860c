export { WebGLProfiler, WebGLProfiler as default, type Options } from './api/webgl-profiler.js'
export type { FrameReport, Report, ScopeReport, Times } from './analysis/report-types.js'
export { formatReport } from './formats/report-text.js'
export { checkTimer, type TimerCheck } from './timers/self-check/check-timer.js'
