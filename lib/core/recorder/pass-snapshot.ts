// Lays out a snapshot of WebGPU passes as it is saved.

import type { Job } from '../../model/job.js'
import { stack } from '../../model/pass-stack.js'
import { appendInFinishOrder, sumParents, trueEndNs } from '../../model/pass-times.js'
import type { Recording } from '../../model/recording.js'
import { Spans } from '../../model/spans.js'
import { assemble, type Snapshot } from './snapshot.js'

/** Like `assemble`, which is all that a snapshot without overlap gets. */
export function* assembleWithPasses(snapshot: Snapshot): Job<Recording> {
  const units = yield* assemble(snapshot)
  if (!units.overlaps) return units
  const hasFrames = units.roots.some(({ kind }) => kind === 'frame')
  return yield* stack(hasFrames ? units : underOneRoot(units))
}

/** Units that can overlap have no gaps to show, so without frames one `profile` root covers them. */
function underOneRoot(units: Recording): Recording {
  const issued = new Spans(units.spans.length + 1)
  issued.name[issued.length++] = 'profile'
  issued.size[0] = issued.capacity
  issued.cpuStartNs[0] = units.spans.cpuStartNs[0]
  for (let row = 0; row < units.spans.length; row += units.spans.size[row]) {
    issued.cpuEndNs[0] = issued.cpuEndNs[issued.appendTree(units.spans, row, 0, 0)]
  }
  const spans = new Spans(issued.length)
  appendInFinishOrder(spans, issued, 0, (leaf) => trueEndNs(issued, leaf))
  sumParents(spans, 0, false)
  const { uncertaintyNs } = units.roots[0]

  return { ...units, spans, roots: [{ kind: 'profile', uncertaintyNs }] }
}
