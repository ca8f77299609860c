// The calls that give a pass work. They are watched only on a device that has shown the need.

import { rowsFor, type CallHook, type CallTable } from '../hooks/calls.js'
import type { Work } from '../../core/timers/webgpu/work.js'

/** The browser drops a call if any of its first `countArgs` arguments is 0. */
function unlessZero(countArgs: number): CallHook<Work> {
  return {
    before(work, args) {
      work.mayHaveDrawn ||= !args.slice(0, countArgs).includes(0)
    },
  }
}

export function drawCalls(): CallTable<Work> {
  return {
    ...rowsFor(['draw', 'drawIndexed'], unlessZero(2)),
    dispatchWorkgroups: unlessZero(3),
    ...rowsFor(
      [
        'drawIndirect',
        'drawIndexedIndirect',
        'multiDrawIndirect',
        'multiDrawIndexedIndirect',
        'dispatchWorkgroupsIndirect',
      ],
      unlessZero(0),
    ),
  }
}
