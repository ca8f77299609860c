// Finds the page's WebGPU devices, asks for their timestamps on its behalf, and instruments them.

import { TIMESTAMP_FEATURE, WebGPUBackend } from '../../api/webgpu-backend.js'
import { AwaitedFrames } from '../frames/awaited-frames.js'
import { babylon } from '../engines/babylon.js'
import { three } from '../engines/three.js'
import { GpuExperimentRunner, holdingCalls } from '../experiments/gpu-runner.js'
import { GpuRejections } from '../failed-draws/gpu-rejections.js'
import { GpuReadback } from '../pictures/gpu-readback.js'
import { GpuInstruments } from '../webgpu/instruments.js'
import { instrumentDevice } from '../webgpu/instrumented-device.js'
import { CallObserver } from '../hooks/calls.js'
import { gpuWaitCalls } from '../frames/gpu-waits.js'
import type { TaskGate } from '../lockstep/task-gate.js'
import type { TickGate } from '../frames/tick-gate.js'
import { undoWhenCollected, type Undo } from '../hooks/wraps.js'
import { noteUntouched, ownCalls } from '../../core/timers/own-calls.js'
import type { ContextList } from './context-list.js'

/** Those whose adapters can tell what a pass draws. */
const WEBGPU_ENGINES = [three, babylon]

export function watchWebGPU(
  contexts: ContextList,
  gate: TickGate | undefined,
  tasks: TaskGate | undefined,
): Undo {
  const instruments = new GpuInstruments()
  let holding: ReturnType<typeof holdingCalls> | undefined
  const waits = gpuWaitCalls(tasks)
  const strangers = new CallObserver({
    createCommandEncoder: { before: (_, _args, _name, device) => meet(device as GPUDevice, false) },
  })
  const releases = new CallObserver<() => void>({ destroy: { before: (notify) => notify() } })
  const adapters = new CallObserver({
    requestDevice: {
      around(_, [descriptor], proceed, adapter) {
        const requiredFeatures = [...(descriptor?.requiredFeatures ?? [])]
        const isOffered = (adapter as GPUAdapter).features.has(TIMESTAMP_FEATURE)
        if (isOffered && !requiredFeatures.includes(TIMESTAMP_FEATURE)) {
          requiredFeatures.push(TIMESTAMP_FEATURE)
        }
        const { label, requiredLimits, defaultQueue } = descriptor ?? {}
        const ours = { ...descriptor, label, requiredLimits, defaultQueue, requiredFeatures }
        return proceed(ours).then((device: GPUDevice) => meet(device, true))
      },
    },
  })
  // A worker gets WebGPU's other classes only after we have run.
  const entrance = new CallObserver({ requestAdapter: { before: wrapClasses } })

  function wrapClasses(): void {
    adapters.watchClass(globalThis.GPUAdapter?.prototype, true)
    strangers.watchClass(globalThis.GPUDevice?.prototype, true)
    waits.watchClass(globalThis.GPUQueue?.prototype, true)
    waits.watchClass(globalThis.GPUBuffer?.prototype, true)
    instruments.prepare()
    if (gate && globalThis.GPURenderPassEncoder) holding ??= holdingCalls()
  }

  function meet(device: GPUDevice, isNew: boolean): GPUDevice {
    if (contexts.has(device)) return device
    noteUntouched(device)
    noteUntouched(device.queue)
    contexts.add(device, 'webgpu', (recorded) => {
      const { recorder } = recorded
      const awaited = new AwaitedFrames(recorder)
      const rejections = new GpuRejections(device, recorded.status)
      const workObservers = [awaited, recorded, rejections, awaited.frames]
      const { names, scopes } = instrumentDevice(instruments, device, {
        recorder,
        logs: recorded.logs,
        workObservers,
        isNew,
      })
      const backend = new WebGPUBackend(device)
      releases.watch(device, () => recorded.beforeRelease())
      undoWhenCollected(device, names.wraps)
      return {
        backend,
        label: () => device.label,
        useEngine: (engine) => WEBGPU_ENGINES.find(({ adapter }) => adapter(engine, names))?.name,
        beginTrials() {
          const parts = { calls: holding!, engine: names, resources: instruments.resources }
          const runner = new GpuExperimentRunner(device, recorder, gate!, parts)
          scopes.passObserver = runner
          // A pass gets its scope through this timer.
          recorder.start((marks) => backend.createTimer(marks))
          return runner.trials
        },
        beginPictures(order) {
          recorder.start((marks) => backend.createTimer(marks))
          return new GpuReadback(device, scopes, instruments.resources, order)
        },
        finish: () => ownCalls(device.queue).onSubmittedWorkDone(),
        undo() {
          rejections.undo()
          awaited.undo()
          names.wraps.undo()
        },
      }
    })
    return device
  }

  wrapClasses()
  const gpu = globalThis.navigator?.gpu
  entrance.watchClass(gpu && Object.getPrototypeOf(gpu), true)
  return () => {
    for (const observers of [entrance, adapters, strangers, releases, waits, instruments])
      observers.undo()
    holding?.undo()
  }
}
