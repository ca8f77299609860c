// The agent's recording of one simulated context, on a display of any rate.
import { NO_ORDERS } from '../../lib/page/agent/protocol.js'
import { ContextList } from '../../lib/page/agent/context-list.js'
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { WebGLBackend } from '../../lib/api/webgl-backend.js'
import { CapturedContext } from '../../lib/session/captured-context.js'
import { toFile } from '../../lib/session/to-file.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { GlInstruments, InstrumentedContext } from '../../lib/page/webgl/instruments.js'
import { SyncTimer } from '../../lib/core/timers/sync-timer.js'
import { SimGpu } from './sim-gpu.js'

const DISJOINT = 0x8fbb
const TRIANGLES = 4

/** Work calls take as many milliseconds as their last argument says, of the GPU's or the CPU's. */
export function addWorkCalls(gpu) {
  const { gl, page } = gpu
  const { getParameter } = gl
  const onGpu = (...args) => void gpu.draw(args.at(-1))
  const wait = (ms = 0) => gpu.drain(ms)
  Object.assign(gl, {
    drawArrays: onGpu,
    clear: onGpu,
    bufferSubData: onGpu,
    texImage2D: (ms) => page.work(ms),
    readPixels: wait,
    getError: wait,
    useProgram() {},
    linkProgram() {},
    getProgramParameter: (_, ms) => page.work(ms ?? 0),
    bindFramebuffer() {},
    getAttachedShaders: () => [],
    getSupportedExtensions: () => [],
    getParameter: (name) => (name === DISJOINT || name === gl.RENDERER ? getParameter(name) : null),
    RENDERER: 0x1f01,
  })
  return (name, ms, vertices) => {
    gl.useProgram({ __SPECTOR_Metadata: { name } })
    if (vertices) gl.drawArrays(TRIANGLES, 0, vertices, ms)
    else gl.drawArrays(ms)
  }
}

/**
 * Runs `drawFrame(draw, gl, number, gpu)` until `frames` are recorded, and reads the saved file back.
 * A frame starts at a refresh, once the GPU has finished the one before, and any `gpu.restMs` more.
 */
export async function recordSimulated(page, drawFrame, options = {}) {
  const { frames = 20, hz = 60, detail = 'material', isLoop = true, timer = 'query' } = options
  // It goes on for `lateFrames` more, as a page does that hears late that it has drawn enough.
  const { lateFrames = 0 } = options
  const refreshMs = 1000 / hz
  const gpu = new SimGpu(page, options.gpu)
  const draw = addWorkCalls(gpu)
  const callbacks = new Map()
  let nextId = 1
  globalThis.requestAnimationFrame = (callback) => (callbacks.set(nextId, callback), nextId++)
  globalThis.cancelAnimationFrame = (id) => callbacks.delete(id)

  const instruments = new GlInstruments()
  const contexts = new ContextList(false)
  contexts.add(gpu.gl, 'webgl', (recorded) => {
    recorded.status.search = null
    const backend = new WebGLBackend(gpu.gl, timer)
    if (timer === 'sync') {
      const barrier = { drain: () => gpu.drainOtherTarget(0), isAlive: () => true, dispose() {} }
      backend.createTimer = (marks) => new SyncTimer(gpu.gl, marks, () => barrier)
    }
    const { recorder } = recorded
    const attachment = { backend, recorder, detail, workObserver: recorded }
    const context = new InstrumentedContext(instruments, {
      ...attachment,
      isNew: true,
      logs: recorded.logs,
    })
    return { backend, label: () => '', undo: () => context.undo() }
  })
  // The first frame is not recorded, and the page knows from the start which it is to stop after.
  const wanted = { 0: { from: 1, to: 1 + frames + lateFrames } }
  const orders = { ...NO_ORDERS, breakpoints: 'none', wanted }
  let captured
  let number = 0
  const tick = () => {
    drawFrame(draw, gpu.gl, number++, gpu)
    orders.isRecording = true
    if (isLoop) requestAnimationFrame(tick)
  }
  requestAnimationFrame(tick)
  while (captured?.status.state !== 'finished') {
    for (const update of JSON.parse(JSON.stringify(contexts.exchange(orders))).contexts) {
      captured ??= new CapturedContext(update.status, null, '', 0)
      captured.receive(update, 0)
    }
    const readyMs = Math.max(page.nowMs + 0.01, gpu.freeAtMs - 0.01)
    page.idle(Math.ceil(readyMs / refreshMs) * refreshMs - page.nowMs)
    page.idle(gpu.restMs ?? 0)
    gpu.restMs = 0
    if (callbacks.size === 0) requestAnimationFrame(tick)
    for (const [id, callback] of [...callbacks]) {
      if (callbacks.delete(id)) callback(page.nowMs)
      await null
    }
  }
  contexts.dispose()
  instruments.undo()
  expect(gpu.errors).toEqual([])

  captured.facts.warmUp = { endFrame: 1, recoveryFrames: null, frameLimit: frames }
  const recording = captured.toRecording()
  recording.facts.refreshNs = Math.round(refreshMs * 1e6)
  await options.beforeSaving?.(recording, captured)
  const saved = toFile({ runs: [[{ recording, status: captured.status, realmName: '' }]] }, 'page')
  const file = normalize(saved, () => {})
  return { file, report: reportOnSaved(readRecordings(file)[0]) }
}
