// The agent: what goes into a frame or worker from outside, and can be taken out again.

import type { RecordedScope } from '../../api/profiler.js'
import { TickGate } from '../frames/tick-gate.js'
import { watchTicks } from '../frames/ticks.js'
import { CanvasViewer } from './canvas-view.js'
import { ContextList } from './context-list.js'
import { Lease } from '../frames/lease.js'
import { mirrorPageProfilers } from '../discover/page-profilers.js'
import { Births } from '../origins/births.js'
import { PendingWork } from './pending-work.js'
import { AGENT, type Agent, type AgentSettings } from './protocol.js'
import { ThreadWatch } from './thread-watch.js'
import { Turns } from './turns.js'
import { watchWebGL } from './webgl-contexts.js'
import { watchWebGPU } from './webgpu-devices.js'

export { holdTicks } from './hold.js'

const ADOPT: keyof RecordedScope = '__webglProfilerAdopt'

/** Does nothing if there is one already. `isLate` says that the page's scripts may have run. */
export function installAgent(settings: AgentSettings, isLate: boolean): void {
  if (AGENT in globalThis) return
  const turns = settings.turns && new Turns(settings.turns)
  // `record` would miss what a page does on a timer if it waited for those. A worker's hold up its answer.
  const watchesTimers = turns !== undefined || !globalThis.document
  const pending = settings.watchesLoading ? new PendingWork(watchesTimers) : undefined
  const gate = new TickGate()
  const births = isLate ? undefined : new Births()
  const contexts = new ContextList(isLate, gate, settings.firstOrders, turns)
  const thread = new ThreadWatch(turns?.spans)
  const pageProfilers = mirrorPageProfilers()

  const lease = new Lease(settings.leaseSeconds, () => agent.uninstall())
  const canvases = new CanvasViewer((canvas) => contexts.registry.has(canvas))
  const undos = [
    () => void canvases.restore(),
    () => lease.undo(),
    () => gate.undo(),
    () => pending?.undo(),
    () => turns?.undo(),
    () => contexts.dispose(),
    () => births?.undo(),
    () => thread.undo(),
    watchTicks(),
    watchWebGL(contexts, settings),
    watchWebGPU(contexts, turns?.tasks),
    () => pageProfilers.undo(),
  ]

  const adopt: RecordedScope[typeof ADOPT] = (profiler, target) => {
    const recorded = contexts.registry.find(target)
    if (recorded) pageProfilers.watch(profiler, recorded.recorder)
  }
  // A page with data-auto has its own.
  const earlierAdopt = Object.getOwnPropertyDescriptor(globalThis, ADOPT)
  const agent: Agent = {
    owner: settings.owner,
    exchange(orders) {
      lease.renew()
      // The first orders to reach a new document may be for the contexts of the one before.
      if (Object.keys(orders.wanted).some((id) => contexts.withId(Number(id))))
        births?.afterLoading()
      // A paused page still answers, in the middle of one of its calls.
      if (contexts.pauses.isPaused) return null
      return JSON.stringify({
        ...contexts.exchange(orders),
        pending: pending?.read(),
        thread: thread.take(orders),
      })
    },
    answerPause: () => contexts.pauses.answer(),
    offerEngine: (candidate) => contexts.offerEngine(candidate),
    askFrame: (id, ...question) => contexts.withId(id)?.askFrame(...question),
    keepLastFrames: () =>
      contexts.follow({ isRecording: true, keepsLastFrame: { loopingIds: [] } }),
    renew: () => (lease.renew(), contexts.renew()),
    thaw: (id) => contexts.withId(id)?.thaw(),
    checkDraws: (id, order) => contexts.withId(id)?.checkDraws(order),
    canvases,
    turns,
    uninstall() {
      for (const undo of undos.splice(0)) undo()
      for (const name of [AGENT, ADOPT]) Reflect.deleteProperty(globalThis, name)
      if (earlierAdopt) Object.defineProperty(globalThis, ADOPT, earlierAdopt)
    },
  }
  Object.defineProperties(globalThis, {
    [AGENT]: { value: agent, configurable: true },
    [ADOPT]: { value: adopt, configurable: true },
  })
}
