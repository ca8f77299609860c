// Gets a pass its timestamps, without changing the app's descriptor or taking away its own.

import type { TimestampReader } from '../../core/timers/webgpu/timestamp-reader.js'
import type { Work } from '../../core/timers/webgpu/work.js'
import type { PassDescriptor } from './pass-names.js'

export interface TimedPass {
  /** The one to begin the pass with. */
  descriptor: PassDescriptor | undefined
  afterEnd?: () => void
}

export function withTimestamps(
  reader: TimestampReader | null,
  encoder: GPUCommandEncoder,
  descriptor: PassDescriptor | undefined,
  work: Work,
): TimedPass {
  if (!reader) return { descriptor }
  const theirs = descriptor?.timestampWrites
  if (!theirs) {
    work.slot = reader.takeSlot()
    return { descriptor: extended(descriptor ?? {}, reader.writesFor(work.slot)) }
  }
  const { querySet, beginningOfPassWriteIndex: begin, endOfPassWriteIndex: end } = theirs
  if (begin === undefined || end === undefined) return { descriptor }
  work.slot = reader.takeSlot()
  work.borrowedFrom = reader.appSlotAt(querySet, end)
  return { descriptor, afterEnd: () => reader.borrow(encoder, querySet, [begin, end], work.slot) }
}

function extended(
  descriptor: PassDescriptor,
  timestampWrites: GPURenderPassTimestampWrites,
): PassDescriptor {
  // A copy would miss the getters of a class, but a proxy is far slower.
  if (Object.getPrototypeOf(descriptor) === Object.prototype) {
    return { ...descriptor, timestampWrites }
  }
  const get = (_: object, key: keyof PassDescriptor) =>
    key === 'timestampWrites' ? timestampWrites : descriptor[key]
  return new Proxy({}, { get })
}
