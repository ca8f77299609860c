import type { RecorderOptions } from '../recorder/settings.js'
import { assertContext } from '../timers/gl-context.js'
import { queryObstacle } from '../timers/query-support.js'
import { Profiler } from './profiler.js'
import { WebGLBackend } from './webgl-backend.js'

export type Options = RecorderOptions

/** Times nested scopes of WebGL calls on the GPU. */
export class WebGLProfiler extends Profiler {
  constructor(gl: WebGL2RenderingContext | WebGLRenderingContext, options?: Options) {
    assertContext(gl, 'WebGLProfiler')
    super(new WebGLBackend(gl), options ?? {})
  }

  /** Whether `start()` would work with timer queries. */
  static isSupported(gl: WebGL2RenderingContext | WebGLRenderingContext | null): boolean {
    return typeof gl?.getExtension === 'function' && queryObstacle(gl) === null
  }
}
