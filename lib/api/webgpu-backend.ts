import type { Marks } from '../model/marks.js'
import type { Timer } from '../core/timers/timer.js'
import { TIMESTAMP_FEATURE, TimestampReader } from '../core/timers/webgpu/timestamp-reader.js'
import { TimestampTimer } from '../core/timers/webgpu/timestamp-timer.js'
import type { Backend } from './profiler.js'

export function hasTimestamps(device: GPUDevice | null): boolean {
  return device?.features?.has(TIMESTAMP_FEATURE) ?? false
}

export function adapterName(device: GPUDevice): string {
  const { description, vendor, architecture } = device.adapterInfo ?? {}
  return description || [vendor, architecture].join(' ').trim() || 'unknown'
}

/** Owns what a profiler holds on its device. */
export class WebGPUBackend implements Backend {
  readonly #device: GPUDevice
  #reader: TimestampReader | undefined
  readonly #loss = { hasCome: false }

  constructor(device: GPUDevice) {
    this.#device = device
    noteLoss(device, this.#loss)
  }

  createTimer(marks: Marks): Timer {
    const device = this.#device
    if (!hasTimestamps(device)) {
      throw new Error(
        'This device has no timestamps. Ask for them: ' +
          `adapter.requestDevice({ requiredFeatures: ['${TIMESTAMP_FEATURE}'] }).`,
      )
    }
    this.#reader ??= new TimestampReader(device)
    return new TimestampTimer(this.#reader, marks, adapterName(device))
  }

  onStop(): void {}

  isLost(): boolean {
    return this.#loss.hasCome
  }

  dispose(): void {
    this.#reader?.dispose()
  }
}

/** Apart from the backend, so that the browser's promise holds nothing of the device's. */
function noteLoss({ lost }: GPUDevice, loss: { hasCome: boolean }): void {
  void lost?.then(() => (loss.hasCome = true))
}
