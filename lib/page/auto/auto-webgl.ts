// What `data-auto` does with each WebGL context that is found.

import { WebGLBackend } from '../../api/webgl-backend.js'
import type { Detail } from '../scopes/work.js'
import { contextState, rendererName, type GL } from '../../core/timers/gl-context.js'
import { IdleTimer } from '../../core/timers/idle-timer.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import { missingTimer, queryObstacle } from '../../core/timers/query-support.js'
import type { Attached, AutoContext } from './auto-context.js'
import type { AutoPage } from './auto-page.js'
import { findWebGL, type FoundContext } from '../discover/find-webgl.js'

/** `isLate` says that some of the page's scripts may have run. */
export function profileWebGL(page: AutoPage, detail: Detail, isLate: boolean): void {
  findWebGL({
    isLate,
    has: (gl) => page.registry.has(gl),
    onContext(found) {
      if (ownCalls(found.gl).isContextLost()) return
      page.add(found.gl, (context) => attach(found, context))
      if (found.isBeingHandedOut) page.engines.watchWhoStoresIt()
    },
  })

  function attach({ gl, instrument }: FoundContext, context: AutoContext): Attached {
    const { recorder, logs } = context
    const backend = new WebGLBackend(gl, 'query')
    const instrumented = instrument({ backend, recorder, detail, logs, workObserver: context })
    // These ask the GPU process, so they are asked once, while it has little else to do.
    const renderer = rendererName(gl)
    const obstacle = missingTimer(gl)
      ? 'this browser has no GPU timer'
      : queryObstacle(gl) && "this GPU's timer is known to be wrong"
    const state = contextState(gl)
    state.lendTimer = () => lendTimer(context)
    return {
      backend,
      waitingBackend: new WebGLBackend(gl, 'sync'),
      createCpuTimer: (marks) => new IdleTimer(marks, { renderer, verdict: state.verdict }),
      whyNoGpuTimes() {
        page.checks.applyTo(gl, renderer)
        return (
          obstacle ?? (state.verdict === 'unreliable' ? 'the GPU timer failed its check' : null)
        )
      },
      checkTimers: () =>
        page.checks.applyTo(gl, renderer) ? undefined : page.checks.check(gl, renderer),
      label: () => labelOf(gl),
      pixels: () => gl.canvas.width * gl.canvas.height,
      useEngine: (engine, likely) => instrumented.useEngine(engine, likely),
    }
  }
}

/** For the page's own `checkTimer()`. Returns what takes it back. */
function lendTimer(context: AutoContext): () => void {
  if (context.isHeld) return () => {}
  context.hold()
  return () => context.release()
}

function labelOf(gl: GL): string {
  const { canvas } = gl
  const name = 'id' in canvas && canvas.id ? `#${canvas.id} ` : ''
  return `${name}${canvas.width}×${canvas.height} WebGL${'getQueryParameter' in gl ? 2 : 1}`
}
