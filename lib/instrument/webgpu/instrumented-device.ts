// Puts the observers of one WebGPU device together.

import type { Recorder } from '../../recorder/recorder.js'
import { GpuStalls } from '../stalls/gpu-stalls.js'
import { StallWriter, type Logs } from '../stalls/stall-writer.js'
import type { WorkObserver } from '../work.js'
import { GpuEngineNames } from './gpu-engine-names.js'
import type { GpuInstruments } from './gpu-instruments.js'
import { PassScopes } from './pass-scopes.js'

/** Returns the names that an engine's adapter can fill in. */
export function instrumentDevice(
  instruments: GpuInstruments,
  device: GPUDevice,
  {
    recorder,
    logs,
    workObservers,
  }: { recorder: Recorder; logs: Logs; workObservers: WorkObserver[] },
): GpuEngineNames {
  const writer = new StallWriter(recorder, logs)
  const scopes = new PassScopes(recorder, [...workObservers, writer], logs.sceneLog)
  const names = new GpuEngineNames(scopes.notes)
  for (const observer of [scopes, writer, names]) recorder.observe(observer)
  instruments.watch(device, scopes, new GpuStalls(device, writer, names, scopes))
  return names
}
