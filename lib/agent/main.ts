// `record` runs this in every frame and worker, before the page's own scripts.
import { internalsOf } from '../api/internals.js'
import type { RecordedScope } from '../api/profiler.js'
import { WebGLProfiler } from '../api/webgl-profiler.js'
import { FEATURE, WebGPUProfiler } from '../api/webgpu-profiler.js'
import { autoFrames } from '../instrument/auto-frames.js'
import { Instrumentation } from '../instrument/instrumentation.js'
import { onTickEnd } from '../instrument/ticks.js'
import { Patches } from '../recorder/patches.js'
import { contextState, rendererName, type GL } from '../timers/gl-context.js'
import { OWN_LABEL } from '../timers/webgpu/timestamp-reader.js'
import { findEngine } from './find-engine.js'
import { AGENT, type Agent, type AgentSettings } from './protocol.js'
import { Subject } from './subject.js'

/** Declared by the code that injects this. */
declare const settings: AgentSettings

const patches = new Patches()
const subjects = new Map<object, Subject>()
const engineFinders = new Map<Subject, (objects: object[]) => string | null>()
const subjectAt = (index: number) => [...subjects.values()][index]
let wasRefused = false

function watchWebGL(gl: GL): void {
  const profiler = new WebGLProfiler(gl, { timer: settings.timer, keepFrames: Infinity })
  const label = () => ('id' in gl.canvas ? gl.canvas.id : '')
  const subject = new Subject(profiler, () => ({ api: 'webgl', label: label() }), settings.frames)
  const instrumentation = new Instrumentation(
    gl,
    internalsOf(profiler, 'record').recorder,
    settings.detail,
  )
  instrumentation.onDraw = () => subject.noteWork()
  subject.countFrames()
  const { renderer, ...found } = settings.checked ?? {}
  if (renderer === rendererName(gl)) Object.assign(contextState(gl), found)
  subjects.set(gl, subject)
  engineFinders.set(subject, (objects) => findEngine(objects, gl, instrumentation))
}

function watchWebGPU(device: GPUDevice): void {
  const profiler = new WebGPUProfiler(device, { keepFrames: Infinity })
  const subject = new Subject(
    profiler,
    () => ({ api: 'webgpu', label: device.label }),
    settings.frames,
  )
  const beforeWork = autoFrames(internalsOf(profiler, 'record').recorder, patches)
  patches.wrap(device, 'createCommandEncoder', (call, args) => {
    // The profiler's own read-backs are no sign that the page is drawing.
    if (args[0]?.label !== OWN_LABEL) {
      subject.noteWork()
      beforeWork()
    }
    return call(...args)
  })
  subject.countFrames()
  subjects.set(device, subject)
}

function watchAdapters(): void {
  patches.replace(
    globalThis.GPUAdapter?.prototype,
    'requestDevice',
    (request) =>
      async function (this: GPUAdapter, descriptor?: GPUDeviceDescriptor) {
        const features = [...(descriptor?.requiredFeatures ?? [])]
        if (this.features.has(FEATURE) && !features.includes(FEATURE)) features.push(FEATURE)
        const device = await request.call(this, { ...descriptor, requiredFeatures: features })
        watchWebGPU(device)
        return device
      },
  )
}

function watchCanvases(): void {
  for (const canvasClass of [globalThis.HTMLCanvasElement, globalThis.OffscreenCanvas]) {
    patches.wrap(canvasClass?.prototype, 'getContext', (call, args) => {
      const context = call(...args)
      if (!/webgl/.test(args[0])) return context
      if (!context) wasRefused = true
      else if (!subjects.has(context)) watchWebGL(context)
      return context
    })
  }
}

const agent: Agent = {
  status: () => ({
    contexts: [...subjects.values()].map((subject, index) => subject.status(index)),
    wasRefused,
  }),
  findEngine: (index, objects) => engineFinders.get(subjectAt(index))?.(objects) ?? null,
  start: (index) => subjectAt(index).start(),
  checkpoint: (index) => subjectAt(index).checkpoint(),
  finish: (index) => subjectAt(index).finish(),
}

if (!(AGENT in globalThis)) {
  Object.defineProperty(globalThis, AGENT, { value: agent })
  // Our own profiler is made before its subject is listed, so it is never adopted.
  ;(globalThis as RecordedScope).__webglProfilerAdopt = (profiler, target) =>
    subjects.get(target)?.adopt(profiler)
  watchCanvases()
  watchAdapters()
  // From the start, since a page may keep its own reference to requestAnimationFrame.
  onTickEnd(() => {})
}
