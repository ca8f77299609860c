import { buildReportWithPasses } from '../analysis/overlap.js'
import { writeTraceWithPasses } from '../files/pass-lanes.js'
import { GpuInstruments } from '../page/webgpu/instruments.js'
import { instrumentDevice } from '../page/webgpu/instrumented-device.js'
import { watchLongScripts } from '../page/frames/long-scripts.js'
import { extendOwnCode, markOwnCode } from '../page/hooks/own-code.js'
import { undoWhenCollected } from '../page/hooks/wraps.js'
import type { RecorderOptions } from '../core/recorder/settings.js'
import { internalsOf } from './internals.js'
import { KeptLogs } from './kept-logs.js'
import { Profiler } from './profiler.js'
import { hasTimestamps, WebGPUBackend } from './webgpu-backend.js'

declare global {
  // So that these declarations compile for users who have no WebGPU types.
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface GPUDevice {}
}

/** Times every render and compute pass of a device, with no change to the code that encodes them. */
export class WebGPUProfiler extends Profiler {
  constructor(device: GPUDevice, options?: RecorderOptions) {
    if (typeof device?.createCommandEncoder !== 'function') {
      throw new TypeError('WebGPUProfiler needs a GPUDevice.')
    }
    super(new WebGPUBackend(device), options ?? {}, device, {
      buildReport: buildReportWithPasses,
      writeChromeTrace: writeTraceWithPasses,
    })
    extendOwnCode(ownCodeEnd)
    const { recorder, outputs } = internalsOf(this, 'WebGPUProfiler')
    const instruments = new GpuInstruments()
    const logs = (outputs.instruments = new KeptLogs(recorder))
    instrumentDevice(instruments, device, { recorder, logs, workObservers: [], isNew: false })
    for (const wrappers of [instruments, { undo: watchLongScripts() }]) {
      undoWhenCollected(device, wrappers)
      recorder.observe({ afterDispose: () => wrappers.undo() })
    }
  }

  /** Whether `start()` would work. */
  static isSupported(device: GPUDevice | null): boolean {
    return hasTimestamps(device)
  }
}

/** Keep it last in the file. */
const ownCodeEnd = /* @__PURE__ */ markOwnCode(WebGPUProfiler)
