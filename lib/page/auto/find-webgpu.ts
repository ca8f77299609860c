// Finds the page's WebGPU devices, asks for their timestamps on its behalf, and instruments them.

import {
  adapterName,
  hasTimestamps,
  TIMESTAMP_FEATURE,
  WebGPUBackend,
} from '../../api/webgpu-backend.js'
import { AwaitedFrames } from '../frames/awaited-frames.js'
import { babylon } from '../engines/babylon.js'
import { three } from '../engines/three.js'
import { GpuInstruments } from '../webgpu/instruments.js'
import { instrumentDevice } from '../webgpu/instrumented-device.js'
import { CallObserver } from '../hooks/calls.js'
import { gpuWaitCalls } from '../frames/gpu-waits.js'
import { undoWhenCollected } from '../hooks/wraps.js'
import { noteUntouched } from '../../core/timers/own-calls.js'
import { OWN_LABEL } from '../../core/timers/webgpu/timestamp-reader.js'
import { UntimedPasses } from '../../core/timers/webgpu/untimed-passes.js'
import type { Attached, AutoContext } from './auto-context.js'
import type { AutoPage } from './auto-page.js'

/** Those whose adapters can tell what a pass draws. */
const WEBGPU_ENGINES = [three, babylon]

export function findWebGPU(page: AutoPage): void {
  if (!globalThis.GPUDevice) return
  const instruments = new GpuInstruments()
  const adapters = new CallObserver({
    requestDevice: {
      around(_, [descriptor], proceed, adapter) {
        const requiredFeatures = new Set(descriptor?.requiredFeatures ?? [])
        if ((adapter as GPUAdapter).features.has(TIMESTAMP_FEATURE)) {
          requiredFeatures.add(TIMESTAMP_FEATURE)
        }
        // By name too, since a copy would miss the getters of a class.
        const { label, requiredLimits, defaultQueue } = descriptor ?? {}
        const ours = { ...descriptor, label, requiredLimits, defaultQueue, requiredFeatures }
        return proceed(ours).then((device: GPUDevice) => {
          meet(device, true)
          page.engines.watchWhoStoresIt()
          return device
        })
      },
    },
  })
  const strangers = new CallObserver({
    createCommandEncoder: {
      before(_, [descriptor], _name, device) {
        if (descriptor?.label !== OWN_LABEL) meet(device as GPUDevice, false)
      },
    },
  })
  const waits = gpuWaitCalls(undefined)
  adapters.watchClass(GPUAdapter.prototype, true)
  strangers.watchClass(GPUDevice.prototype, true)
  waits.watchClass(GPUQueue.prototype, true)
  waits.watchClass(GPUBuffer.prototype, true)
  instruments.prepare()

  function meet(device: GPUDevice, isNew: boolean): void {
    if (page.find(device)) return
    noteUntouched(device)
    noteUntouched(device.queue)
    page.add(device, (context) => attach(device, context, isNew))
  }

  function attach(device: GPUDevice, context: AutoContext, isNew: boolean): Attached {
    const { recorder, logs } = context
    const awaited = new AwaitedFrames(recorder)
    const workObservers = [awaited, context, awaited.frames]
    const { names } = instrumentDevice(instruments, device, {
      recorder,
      logs,
      workObservers,
      isNew,
    })
    undoWhenCollected(device, names.wraps)
    const obstacle = isNew
      ? 'this GPU has no timestamps'
      : 'the device was made before the script ran'
    return {
      backend: new WebGPUBackend(device),
      createCpuTimer: (marks) => new UntimedPasses(marks, adapterName(device)),
      whyNoGpuTimes: () => (hasTimestamps(device) ? null : obstacle),
      checkTimers: () => undefined,
      label: () => `${device.label} WebGPU`.trim(),
      // A device has no one canvas, and is seldom the lesser part of a page.
      pixels: () => Infinity,
      useEngine: (engine) => WEBGPU_ENGINES.find(({ adapter }) => adapter(engine, names))?.name,
    }
  }
}
