// Puts the observers of one WebGPU device together.

import type { Recorder } from '../../core/recorder/recorder.js'
import { DeviceCounts } from './counts.js'
import { MemoryTracker } from '../memory/memory-tracker.js'
import { GpuStalls } from './stalls.js'
import { StallWriter, type Logs } from '../stalls/stall-writer.js'
import type { WorkObserver } from '../scopes/work.js'
import { GpuEngineNames } from './engine-names.js'
import type { GpuInstruments } from './instruments.js'
import { PassScopes } from './pass-scopes.js'

/** `names` are for an engine's adapter to fill in. */
export function instrumentDevice(
  instruments: GpuInstruments,
  device: GPUDevice,
  {
    recorder,
    logs,
    workObservers,
    isNew,
  }: { recorder: Recorder; logs: Logs; workObservers: WorkObserver[]; isNew: boolean },
): { names: GpuEngineNames; scopes: PassScopes; tracker: MemoryTracker } {
  const writer = new StallWriter(recorder, logs)
  const counts = new DeviceCounts(recorder)
  const scopes = new PassScopes(recorder, [...workObservers, writer, counts], logs.scopeLog)
  const names = new GpuEngineNames(scopes.notes)
  const tracker = new MemoryTracker(recorder, logs, names, labelOf, isNew)
  for (const observer of [scopes, writer, names, counts, tracker]) recorder.observe(observer)
  instruments.watch(device, scopes, new GpuStalls(device, writer, names, scopes, counts), tracker)
  return { names, scopes, tracker }
}

function labelOf(resource: object): string | undefined {
  return (resource as GPUObjectBase).label || undefined
}
