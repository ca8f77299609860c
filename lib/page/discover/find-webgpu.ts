// Finds the page's WebGPU devices, and asks for their timestamps on its behalf.

import { noteUntouched } from '../../core/timers/own-calls.js'
import { OWN_LABEL, TIMESTAMP_FEATURE } from '../../core/timers/webgpu/timestamp-reader.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { babylon } from '../engines/babylon.js'
import { pixi } from '../engines/pixi.js'
import { playcanvas } from '../engines/playcanvas.js'
import { three } from '../engines/three.js'
import { AwaitedFrames } from '../frames/awaited-frames.js'
import { gpuWaitCalls } from '../frames/gpu-waits.js'
import { CallObserver } from '../hooks/calls.js'
import { undoWhenCollected, type Undo } from '../hooks/wraps.js'
import type { TaskGate } from '../lockstep/task-gate.js'
import type { MemoryTracker } from '../memory/memory-tracker.js'
import type { WorkObserver } from '../scopes/work.js'
import type { Logs } from '../stalls/stall-writer.js'
import type { GpuEngineNames } from '../webgpu/engine-names.js'
import { instrumentDevice } from '../webgpu/instrumented-device.js'
import { GpuInstruments } from '../webgpu/instruments.js'
import type { PassScopes } from '../webgpu/pass-scopes.js'
import type { GpuResources } from '../webgpu/resources.js'
import type { UseEngine } from './engine-hooks.js'

/** Those whose adapters can tell what a pass draws. */
const WEBGPU_ENGINES = [three, babylon, pixi, playcanvas]

/** A device with automatic frames and scopes. */
export interface InstrumentedDevice {
  names: GpuEngineNames
  scopes: PassScopes
  tracker: MemoryTracker
  resources: GpuResources
  useEngine: UseEngine
  undo: Undo
}

export interface FoundDevice {
  device: GPUDevice
  /** We saw it made. */
  isNew: boolean
  /** `workObservers` are notified ahead of the frame's beginning, and so may start the recorder. */
  instrument(recorder: Recorder, logs: Logs, workObservers: WorkObserver[]): InstrumentedDevice
}

export interface DeviceFinder {
  /** Holds back the answers to the page's waits for the GPU. */
  tasks?: TaskGate
  has(device: object): boolean
  onDevice(found: FoundDevice): void
  /** WebGPU's classes have been wrapped. A worker gets them only after we have run. */
  onClasses?(): void
}

export function findWebGPU(finder: DeviceFinder): Undo {
  const instruments = new GpuInstruments()
  const waits = gpuWaitCalls(finder.tasks)
  const entrance = new CallObserver('discovery', { requestAdapter: { before: wrapClasses } })
  const adapters = new CallObserver('discovery', {
    requestDevice: {
      around: (_, [descriptor], proceed, adapter) =>
        proceed(withTimestamps(descriptor, adapter as GPUAdapter)).then((device: GPUDevice) =>
          meet(device, true),
        ),
    },
  })
  const strangers = new CallObserver('discovery', {
    createCommandEncoder: {
      before(_, [descriptor], _name, device) {
        if (descriptor?.label !== OWN_LABEL) meet(device as GPUDevice, false)
      },
    },
  })

  function wrapClasses(): void {
    adapters.watchClass(globalThis.GPUAdapter?.prototype, true)
    strangers.watchClass(globalThis.GPUDevice?.prototype, true)
    waits.watchClass(globalThis.GPUQueue?.prototype, true)
    waits.watchClass(globalThis.GPUBuffer?.prototype, true)
    instruments.prepare()
    if (globalThis.GPUDevice) finder.onClasses?.()
  }

  function meet(device: GPUDevice, isNew: boolean): GPUDevice {
    if (finder.has(device)) return device
    noteUntouched(device)
    noteUntouched(device.queue)
    finder.onDevice({
      device,
      isNew,
      instrument(recorder, logs, ahead) {
        const awaited = new AwaitedFrames(recorder)
        const workObservers = [awaited, ...ahead, awaited.frames]
        const attachment = { recorder, logs, workObservers, isNew }
        const { names, scopes, tracker } = instrumentDevice(instruments, device, attachment)
        undoWhenCollected(device, names.wraps)
        return {
          names,
          scopes,
          tracker,
          resources: instruments.resources,
          useEngine: (engine) => WEBGPU_ENGINES.find(({ adapter }) => adapter(engine, names))?.name,
          undo: () => (awaited.undo(), names.wraps.undo()),
        }
      },
    })
    return device
  }

  wrapClasses()
  const gpu = globalThis.navigator?.gpu
  entrance.watchClass(gpu && Object.getPrototypeOf(gpu), true)
  return () => {
    for (const observers of [entrance, adapters, strangers, waits, instruments]) observers.undo()
  }
}

function withTimestamps(
  descriptor: GPUDeviceDescriptor | undefined,
  adapter: GPUAdapter,
): GPUDeviceDescriptor {
  const features = new Set(descriptor?.requiredFeatures ?? [])
  if (adapter.features.has(TIMESTAMP_FEATURE)) features.add(TIMESTAMP_FEATURE)
  // By name too, since a copy would miss the getters of a class.
  const { label, requiredLimits, defaultQueue } = descriptor ?? {}
  return { ...descriptor, label, requiredLimits, defaultQueue, requiredFeatures: [...features] }
}
