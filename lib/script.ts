import { classExport } from './class-export.js'
// After the library, whose first module marks where our code begins.
import { startIfAsked } from './page/auto/start-auto.js'
import { extendOwnCode, markOwnCode } from './page/hooks/own-code.js'

Object.assign(globalThis, {
  WebGLProfiler: classExport,
  WebGPUProfiler: classExport.WebGPUProfiler,
})
startIfAsked()
// Keep it last in the file.
extendOwnCode(markOwnCode(startIfAsked))
