// What `data-auto` does with each WebGPU device that is found.

import { adapterName, hasTimestamps, WebGPUBackend } from '../../api/webgpu-backend.js'
import { UntimedPasses } from '../../core/timers/webgpu/untimed-passes.js'
import type { Attached, AutoContext } from './auto-context.js'
import type { AutoPage } from './auto-page.js'
import { findWebGPU, type FoundDevice } from '../discover/find-webgpu.js'

export function profileWebGPU(page: AutoPage): void {
  findWebGPU({
    has: (device) => page.registry.has(device),
    onDevice(found) {
      page.add(found.device, (context) => attach(found, context))
      if (found.isNew) page.engines.watchWhoStoresIt()
    },
  })
}

function attach({ device, isNew, instrument }: FoundDevice, context: AutoContext): Attached {
  const { useEngine } = instrument(context.recorder, context.logs, [context])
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
    useEngine,
  }
}
