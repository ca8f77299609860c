// Finds the page's WebGL contexts, as they are made or at their next call, and instruments them.

import { WebGLBackend } from '../../api/webgl-backend.js'
import { GlExperiments, withoutAntialiasing } from '../experiments/gl-experiments.js'
import { GlDrawCheck } from '../failed-draws/gl-draw-check.js'
import { GlInstruments, InstrumentedContext } from '../webgl/instruments.js'
import { GlReadback } from '../pictures/gl-readback.js'
import { CallObserver, rowsFor } from '../hooks/calls.js'
import { CLEAR_CALLS, DRAW_CALLS } from '../webgl/state/call-names.js'
import { contextClasses, isRealContext } from '../webgl/state/calls.js'
import { contextRequests } from '../webgl/state/new-contexts.js'
import type { TickGate } from '../frames/tick-gate.js'
import type { Undo } from '../hooks/wraps.js'
import { contextState, rendererName, type GL } from '../../core/timers/gl-context.js'
import { IdleTimer } from '../../core/timers/idle-timer.js'
import { noteUntouched, ownCalls } from '../../core/timers/own-calls.js'
import { PrivateTarget } from '../../core/timers/private-target.js'
import { connectQueries } from '../../core/timers/query-api.js'
import type { ContextList } from './context-list.js'
import { HIDING_CALLS } from './hidden-extensions.js'
import type { AgentSettings } from './protocol.js'
import type { Attached, RecordedContext } from './recorded-context.js'

export function watchWebGL(
  contexts: ContextList,
  settings: AgentSettings,
  gate: TickGate | undefined,
): Undo {
  // Every draw would pay for this, so those are watched only where a context may be drawing already.
  const firstCalls = ['useProgram', ...(contexts.isLate ? [...DRAW_CALLS, ...CLEAR_CALLS] : [])]
  // Observers are notified in the order in which they came, and these two must be ahead of the rest.
  const strangers = new CallObserver(
    rowsFor(firstCalls, { before: (_, _args, _name, gl) => meet(gl) }),
  )
  const hiding = new CallObserver(HIDING_CALLS)
  for (const prototype of contextClasses()) {
    strangers.watchClass(prototype, true)
    hiding.prepare(prototype)
  }
  const instruments = new GlInstruments()
  instruments.prepare()
  const experiments = gate && new GlExperiments(gate)
  const aliasing = settings.experiments?.isAntialiasingOff ? withoutAntialiasing() : undefined

  const releases = new CallObserver<() => void>({ loseContext: { before: (notify) => notify() } })

  const canvases = new CallObserver({
    getContext: contextRequests(contexts.isLate, (gl, isNew) =>
      gl ? meet(gl, isNew) : contexts.noteRefusal(),
    ),
  })
  canvases.watchClass(globalThis.HTMLCanvasElement?.prototype, true)
  canvases.watchClass(globalThis.OffscreenCanvas?.prototype, true)

  /** A tool's copy of a context is passed over: the real one is met when the copy calls it. */
  function meet(target: object, checkIsNew?: () => boolean): void {
    if (contexts.has(target) || !isRealContext(target)) return
    const gl = target as GL
    const isNew = checkIsNew?.() ?? false
    noteUntouched(gl)
    contexts.add(gl, 'webgl', (recorded) => attach(gl, recorded, isNew))
  }

  function attach(gl: GL, recorded: RecordedContext, isNew: boolean): Attached {
    const backend = new WebGLBackend(gl, settings.timer)
    // These wait for the GPU process, which has nothing else to do yet.
    const { renderer, ...found } = settings.checked ?? {}
    if (renderer === rendererName(gl)) Object.assign(contextState(gl), found)
    if (backend.mayUseQueries()) connectQueries(gl)
    const context = new InstrumentedContext(instruments, {
      backend,
      recorder: recorded.recorder,
      detail: settings.detail,
      isNew,
      logs: recorded.logs,
      workObserver: recorded,
    })
    if (isNew) {
      const asked = new Set<string>()
      hiding.watch(gl, asked)
      context.watched.onRestored(() => asked.clear())
    }
    // The page gets the same object, and having it changes nothing of the context.
    const losing = ownCalls(gl).getExtension('WEBGL_lose_context')
    if (losing) releases.watch(losing, () => recorded.beforeRelease())
    context.watched.onRestored(() => recorded.afterRestore())
    recorded.status.isAntialiased = ownCalls(gl).getContextAttributes()?.antialias
    let barrier: PrivateTarget | undefined
    return {
      backend,
      label: () => ('id' in gl.canvas ? gl.canvas.id : ''),
      isShown: () => 'checkVisibility' in gl.canvas && gl.canvas.checkVisibility(),
      program: () => context.watched.bindings.program,
      isNamed: () => context.isDrawNamed(),
      useEngine: (engine, likely) => context.useEngine(engine, likely),
      beginTrials() {
        const trials = experiments!.begin(context.watched, recorded.recorder)
        recorded.recorder.start((marks) => new IdleTimer(marks))
        return trials
      },
      beginPictures(order) {
        recorded.recorder.start((marks) => new IdleTimer(marks))
        return new GlReadback(context.watched, recorded.recorder, order)
      },
      beginDrawCheck() {
        if (ownCalls(gl).isContextLost()) return undefined
        context.watched.errors.keepForPage()
        if (context.watched.errors.usual.size === 0) return undefined
        recorded.recorder.start((marks) => new IdleTimer(marks))
        return new GlDrawCheck(context.watched, recorded.recorder)
      },
      finish() {
        if (gl.isContextLost()) return
        if (!barrier?.isAlive()) barrier = new PrivateTarget(gl, 1)
        barrier.drain()
      },
      undo() {
        barrier?.dispose()
        context.undo()
      },
    }
  }

  return () => {
    for (const observers of [canvases, strangers, hiding, instruments, experiments, aliasing])
      observers?.undo()
    releases.undo()
  }
}
