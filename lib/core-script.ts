// dist/webgl-profiler.core.js: `WebGLProfiler` with scopes, frames and saving, and nothing that reads a recording.

import { Profiler } from './api/profiler.js'
import { WebGLBackend } from './api/webgl-backend.js'
import type { Options } from './api/webgl-profiler.js'
import { assertContext, type GL } from './core/timers/gl-context.js'
import { hasTimerQueries } from './core/timers/query-support.js'

function notInCore(): never {
  throw new Error(
    'webgl-profiler.core.js only saves profiles. Load webgl-profiler.js instead, or give the file to the command line.',
  )
}

class WebGLProfiler extends Profiler {
  static isSupported = hasTimerQueries

  constructor(gl: GL, options?: Options) {
    assertContext(gl, 'WebGLProfiler')
    const outputs = { buildReport: notInCore, writeChromeTrace: notInCore }
    super(new WebGLBackend(gl, options?.timer ?? 'query'), options ?? {}, gl, outputs)
  }
}

Object.assign(globalThis, { WebGLProfiler })
