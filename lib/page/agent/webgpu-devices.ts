// What the agent does with each WebGPU device that is found.

import { WebGPUBackend } from '../../api/webgpu-backend.js'
import { GpuRejections } from '../failed-draws/gpu-rejections.js'
import { CallObserver } from '../hooks/calls.js'
import type { TaskGate } from '../lockstep/task-gate.js'
import { type Undo } from '../hooks/wraps.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { ContextList } from './context-list.js'
import { findWebGPU, type FoundDevice } from '../discover/find-webgpu.js'
import type { RecordedContext, Attached } from './recorded-context.js'
import { GpuDescriptors } from '../replay/webgpu/descriptors.js'
import { gpuFrames } from '../replay/webgpu/source.js'
import { GpuUsage } from '../replay/webgpu/usage.js'

export function watchWebGPU(
  contexts: ContextList,

  tasks: TaskGate | undefined,
): Undo {
  const descriptors = new GpuDescriptors()
  const usage = new GpuUsage(descriptors)
  const releases = new CallObserver<() => void>('discovery', {
    destroy: { before: (notify) => notify() },
  })
  const canvasesByDevice = new WeakMap<GPUDevice, WeakRef<object>[]>()
  const presentations = new CallObserver<true>('discovery', {
    configure: {
      after(_, [{ device }], _result, context) {
        const { canvas } = context as GPUCanvasContext
        const others = (canvasesByDevice.get(device) ?? []).filter(
          (each) => (each.deref() ?? canvas) !== canvas,
        )
        canvasesByDevice.set(device, [...others, new WeakRef(canvas)])
      },
    },
  })
  const stopFinding = findWebGPU({
    tasks,
    has: (device) => contexts.registry.has(device),
    onDevice: (found) =>
      contexts.add(found.device, 'webgpu', (recorded) => attach(found, recorded)),
    onClasses() {
      descriptors.watch()
      usage.watch()
      presentations.watchClass(globalThis.GPUCanvasContext?.prototype, true)
    },
  })

  function attach({ device, instrument }: FoundDevice, recorded: RecordedContext): Attached {
    const { recorder, logs } = recorded
    const rejections = new GpuRejections(device, logs)
    const { names, scopes, tracker, resources, useEngine, undo } = instrument(recorder, logs, [
      recorded,
      rejections,
    ])
    const backend = new WebGPUBackend(device)
    releases.watch(device, () => recorded.beforeRelease())
    return {
      backend,
      label: () => device.label,
      isOnPage: () =>
        canvasesByDevice
          .get(device)
          ?.some((each) => (each.deref() as Node | undefined)?.isConnected) ?? false,
      useEngine,
      frames: gpuFrames({ device, descriptors, resources, usage, tracker }, { scopes, names }),
      createScopeTimer: (marks) => backend.createTimer(marks),
      finish: () => ownCalls(device.queue).onSubmittedWorkDone(),
      undo: () => (rejections.undo(), undo()),
    }
  }

  return () => {
    stopFinding()
    releases.undo()
    presentations.undo()
    descriptors.undo()
    usage.undo()
  }
}
