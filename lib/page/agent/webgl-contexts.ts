// What the agent does with each WebGL context that is found.

import { WebGLBackend } from '../../api/webgl-backend.js'
import { GlDrawCheck } from '../failed-draws/gl-draw-check.js'
import { CallObserver } from '../hooks/calls.js'
import type { Undo } from '../hooks/wraps.js'
import { contextState, rendererName } from '../../core/timers/gl-context.js'
import { IdleTimer } from '../../core/timers/idle-timer.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import { PrivateTarget } from '../../core/timers/private-target.js'
import { connectQueries } from '../../core/timers/query-api.js'
import type { ContextList } from './context-list.js'
import type { AgentSettings } from './protocol.js'
import type { Attached, RecordedContext } from './recorded-context.js'
import { findWebGL, type FoundContext } from '../discover/find-webgl.js'
import { contextClasses } from '../webgl/state/gl-state.js'
import { glFrames } from '../replay/webgl/source.js'
import { GlUsage, usageCalls } from '../replay/webgl/usage.js'
import { withoutAntialiasing } from './no-antialiasing.js'

export function watchWebGL(contexts: ContextList, settings: AgentSettings): Undo {
  const aliasing = settings.isAntialiasingOff ? withoutAntialiasing() : undefined

  const releases = new CallObserver<() => void>('discovery', {
    loseContext: { before: (notify) => notify() },
  })

  const uses = usageCalls()
  for (const prototype of contextClasses()) uses.prepare(prototype)

  const stopFinding = findWebGL({
    isLate: contexts.isLate,
    has: (gl) => contexts.registry.has(gl),
    onContext: (found) => contexts.add(found.gl, 'webgl', (recorded) => attach(found, recorded)),
    onRefusal: () => contexts.noteRefusal(),
  })

  function attach({ gl, instrument }: FoundContext, recorded: RecordedContext): Attached {
    const backend = new WebGLBackend(gl, settings.timer)
    // These wait for the GPU process, which has nothing else to do yet.
    const { renderer, ...found } = settings.checked ?? {}
    if (renderer === rendererName(gl)) Object.assign(contextState(gl), found)
    if (backend.mayUseQueries()) connectQueries(gl)
    const { recorder, logs } = recorded
    const context = instrument({
      backend,
      recorder,
      detail: settings.detail,
      logs,
      workObserver: { beforeWork: (kind) => (recorded.beforeWork(kind), usage.beforeWork(kind)) },
    })
    const usage: GlUsage = new GlUsage(context.state, context.tracker)
    context.state.observe(uses, usage)
    recorder.observe({
      afterFrame: () => (context.state.surfaces.frame = recorded.status.drawnFrames),
    })
    // The page gets the same object, and having it changes nothing of the context.
    const losing = ownCalls(gl).getExtension('WEBGL_lose_context')
    if (losing) releases.watch(losing, () => recorded.beforeRelease())
    context.state.onRestored(() => recorded.afterRestore())
    recorded.status.isAntialiased = ownCalls(gl).getContextAttributes()?.antialias
    let barrier: PrivateTarget | undefined
    return {
      backend,
      label: () => ('id' in gl.canvas ? gl.canvas.id : ''),
      isShown: () => 'checkVisibility' in gl.canvas && gl.canvas.checkVisibility(),
      isOnPage: () => 'isConnected' in gl.canvas && gl.canvas.isConnected,
      isPlaced: () => 'parentNode' in gl.canvas && gl.canvas.parentNode !== null,
      program: () => context.state.bindings.program,
      isNamed: () => context.isDrawNamed(),
      useEngine: (engine, likely) => context.useEngine(engine, likely),
      frames: glFrames(context.state, recorder, usage),
      createScopeTimer: (marks) => new IdleTimer(marks),
      beginDrawCheck() {
        if (ownCalls(gl).isContextLost()) return undefined
        context.state.errors.keepForPage()
        if (context.state.errors.usual.size === 0) return undefined

        return new GlDrawCheck(context.state, recorder)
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
    stopFinding()
    for (const observers of [aliasing, releases, uses]) observers?.undo()
  }
}
