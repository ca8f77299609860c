// What the agent does with each WebGPU device that is found.

import { WebGPUBackend } from '../../api/webgpu-backend.js'
import { GpuExperimentRunner, holdingCalls } from '../experiments/gpu-runner.js'
import { GpuRejections } from '../failed-draws/gpu-rejections.js'
import { GpuReadback } from '../pictures/gpu-readback.js'
import { CallObserver } from '../hooks/calls.js'
import type { TaskGate } from '../lockstep/task-gate.js'
import type { TickGate } from '../frames/tick-gate.js'
import { type Undo } from '../hooks/wraps.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { ContextList } from './context-list.js'
import { findWebGPU, type FoundDevice } from '../discover/find-webgpu.js'
import type { RecordedContext, Attached } from './recorded-context.js'

export function watchWebGPU(
  contexts: ContextList,
  gate: TickGate | undefined,
  tasks: TaskGate | undefined,
): Undo {
  let holding: ReturnType<typeof holdingCalls> | undefined
  const releases = new CallObserver<() => void>('discovery', {
    destroy: { before: (notify) => notify() },
  })
  const stopFinding = findWebGPU({
    tasks,
    has: (device) => contexts.registry.has(device),
    onDevice: (found) =>
      contexts.add(found.device, 'webgpu', (recorded) => attach(found, recorded)),
    onClasses: () => void (holding ??= gate && holdingCalls()),
  })

  function attach({ device, instrument }: FoundDevice, recorded: RecordedContext): Attached {
    const { recorder, logs } = recorded
    const rejections = new GpuRejections(device, logs)
    const { names, scopes, resources, useEngine, undo } = instrument(recorder, logs, [
      recorded,
      rejections,
    ])
    const backend = new WebGPUBackend(device)
    releases.watch(device, () => recorded.beforeRelease())
    return {
      backend,
      label: () => device.label,
      useEngine,
      beginTrials() {
        const parts = { calls: holding!, engine: names, resources }
        const runner = new GpuExperimentRunner(device, recorder, gate!, parts)
        scopes.passObserver = runner
        // A pass gets its scope through this timer.
        recorder.start((marks) => backend.createTimer(marks))
        return runner.trials
      },
      beginPictures(order) {
        recorder.start((marks) => backend.createTimer(marks))
        return new GpuReadback(device, scopes, resources, order)
      },
      finish: () => ownCalls(device.queue).onSubmittedWorkDone(),
      undo: () => (rejections.undo(), undo()),
    }
  }

  return () => {
    stopFinding()
    releases.undo()
    holding?.undo()
  }
}
