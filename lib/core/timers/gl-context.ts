import { ownCalls } from './own-calls.js'

export type GL = WebGL2RenderingContext | WebGLRenderingContext

/**
 * What every user of one context has to share.
 * @internal
 */
export interface ContextState {
  /** Reading the disjoint flag clears it, so readers compare this count instead. */
  disjointEvents: number
  runningProfilers: number
  /** A framebuffer of several views is bound, to which nothing can be drawn during a timer query. */
  isMultiview: boolean

  /**
   * The query pool of the profiler that answers everyone else's timer queries. Its own calls bypass
   * the wrappers. Any other profiler's go through them, and are answered like the page's.
   */
  answeringPool: object | null
  /** Stops the profiler that `data-auto` runs, which the page has no way to. Returns what resumes it. */
  lendTimer?: () => () => void
  /** What `checkTimer` found. */
  verdict: 'reliable' | 'unreliable' | null
  syncVerdict?: 'reliable' | 'unreliable'
  resolutionNs: number | null
}

const states = new WeakMap<GL, ContextState>()

export function contextState(gl: GL): ContextState {
  let state = states.get(gl)
  if (!state) {
    state = {
      disjointEvents: 0,
      runningProfilers: 0,
      isMultiview: false,

      answeringPool: null,
      verdict: null,
      resolutionNs: null,
    }
    states.set(gl, state)
  }
  return state
}

export function assertContext(gl: GL, caller: string): void {
  if (typeof gl?.getExtension !== 'function') {
    throw new TypeError(`${caller} needs a WebGL context.`)
  }
}

export function rendererName(context: GL): string {
  const gl = ownCalls(context)
  const info = gl.getExtension('WEBGL_debug_renderer_info')
  return String(gl.getParameter(info ? info.UNMASKED_RENDERER_WEBGL : gl.RENDERER) ?? 'unknown')
}
