export { showOverlay, type OverlayOptions } from './overlay/show-overlay.js'
export { WebGLProfiler, WebGLProfiler as default, type Options } from './api/webgl-profiler.js'
export type { FrameReport, Report, ScopeReport, Times } from './analysis/report-types.js'
export { formatReport } from './formats/report-text.js'
