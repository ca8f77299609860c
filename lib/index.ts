export { WebGLProfiler, WebGLProfiler as default, type Options } from './api/webgl-profiler.js'
