import { classExport } from './class-export.js'

Object.assign(globalThis, {
  WebGLProfiler: classExport,
  WebGPUProfiler: classExport.WebGPUProfiler,
})
