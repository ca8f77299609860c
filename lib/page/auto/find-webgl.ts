// Finds the page's WebGL contexts, as they are made or at their next draw, and instruments them.

import { HIDING_CALLS } from '../agent/hidden-extensions.js'
import { WebGLBackend } from '../../api/webgl-backend.js'
import { GlInstruments, InstrumentedContext } from '../webgl/instruments.js'
import type { Detail } from '../scopes/work.js'
import { CallObserver, rowsFor } from '../hooks/calls.js'
import { CLEAR_CALLS, DRAW_CALLS } from '../webgl/state/call-names.js'
import { contextClasses, isRealContext } from '../webgl/state/calls.js'
import { contextRequests } from '../webgl/state/new-contexts.js'
import { contextState, rendererName, type GL } from '../../core/timers/gl-context.js'
import { IdleTimer } from '../../core/timers/idle-timer.js'
import { noteUntouched, ownCalls } from '../../core/timers/own-calls.js'
import { missingTimer, queryObstacle } from '../../core/timers/query-support.js'
import type { Attached, AutoContext } from './auto-context.js'
import type { AutoPage } from './auto-page.js'

/** `isLate` says that some of the page's scripts may have run. */
export function findWebGL(page: AutoPage, detail: Detail, isLate: boolean): void {
  // Every draw pays for this, so those are watched only where a context may be drawing already.
  const firstCalls = ['useProgram', ...(isLate ? [...DRAW_CALLS, ...CLEAR_CALLS] : [])]
  // Observers are notified in the order in which they came, and these two must be ahead of the rest.
  const strangers = new CallObserver(
    rowsFor(firstCalls, { before: (_, _args, _name, gl) => meet(gl as GL, false) }),
  )
  const hiding = new CallObserver(HIDING_CALLS)
  for (const prototype of contextClasses()) {
    strangers.watchClass(prototype, true)
    hiding.prepare(prototype)
  }
  const instruments = new GlInstruments()
  instruments.prepare()

  const canvases = new CallObserver({
    getContext: contextRequests(isLate, (gl, isNew) => {
      if (!gl || page.find(gl)) return
      meet(gl, isNew())
      page.engines.watchWhoStoresIt()
    }),
  })
  canvases.watchClass(globalThis.HTMLCanvasElement?.prototype, true)
  canvases.watchClass(globalThis.OffscreenCanvas?.prototype, true)

  /** A tool's copy of a context is passed over: the real one is met when the copy calls it. */
  function meet(gl: GL, isNew: boolean): void {
    if (page.find(gl) || !isRealContext(gl) || ownCalls(gl).isContextLost()) return
    noteUntouched(gl)
    page.add(gl, (context) => attach(gl, context, isNew))
  }

  function attach(gl: GL, context: AutoContext, isNew: boolean): Attached {
    const { recorder, logs } = context
    const backend = new WebGLBackend(gl, 'query')
    const attachment = { backend, recorder, detail, isNew, logs }
    const instrumented = new InstrumentedContext(instruments, {
      ...attachment,
      workObserver: context,
    })
    if (isNew) {
      const asked = new Set<string>()
      hiding.watch(gl, asked)
      instrumented.watched.onRestored(() => asked.clear())
    }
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
  context.isHeld = true
  context.stop()
  return () => {
    context.isHeld = false
    if (context.recorder.session) context.startIfDue()
  }
}

function labelOf(gl: GL): string {
  const { canvas } = gl
  const name = 'id' in canvas && canvas.id ? `#${canvas.id} ` : ''
  return `${name}${canvas.width}×${canvas.height} WebGL${'getQueryParameter' in gl ? 2 : 1}`
}
