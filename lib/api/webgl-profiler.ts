import { buildReport } from '../analysis/report.js'
import { writeChromeTrace } from '../files/chrome-trace.js'
import type { RecorderOptions } from '../core/recorder/settings.js'
import { assertContext } from '../core/timers/gl-context.js'
import { hasTimerQueries } from '../core/timers/query-support.js'
import { Profiler } from './profiler.js'
import { WebGLBackend } from './webgl-backend.js'

export interface Options extends RecorderOptions {
  /**
   * `query`, the default, never waits for the GPU, but needs the timer extension. `sync` works
   * everywhere, by draining the GPU at each scope boundary, which slows the app. `auto` takes `sync`
   * with no extension, on a card known to be wrong, or after `checkTimer` found this context's
   * queries unreliable, unless it found the sync timer unreliable too.
   */
  timer?: 'query' | 'sync' | 'auto'
}

/** Times nested scopes of WebGL calls on the GPU. */
export class WebGLProfiler extends Profiler {
  constructor(gl: WebGL2RenderingContext | WebGLRenderingContext, options?: Options) {
    assertContext(gl, 'WebGLProfiler')
    super(new WebGLBackend(gl, options?.timer ?? 'query'), options ?? {}, gl, {
      buildReport,
      writeChromeTrace,
    })
  }

  /** Whether `start()` would work with timer queries. */
  static isSupported(gl: WebGL2RenderingContext | WebGLRenderingContext | null): boolean {
    return hasTimerQueries(gl)
  }
}
