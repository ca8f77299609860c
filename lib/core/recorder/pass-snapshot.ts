// Lays out a snapshot of WebGPU passes as it is saved.

import type { Job } from '../../model/job.js'
import { stack } from '../../model/pass-stack.js'
import { appendInFinishOrder, sumParents, trueEndNs } from '../../model/pass-times.js'
import type { Recording } from '../../model/recording.js'
import { Spans } from '../../model/spans.js'
import { assemble, type Snapshot } from './snapshot.js'

/** Like `assemble`, which is all that a snapshot without overlap gets. */
export function* assembleWithPasses(snapshot: Snapshot): Job<Recording> {
  const trees = yield* assemble(snapshot)
  if (!trees.overlaps) return trees
  const hasFrames = trees.roots.some(({ kind }) => kind === 'frame')
  return yield* stack(hasFrames ? trees : underOneRoot(trees))
}

/** Trees that can overlap have no gaps to show, so without frames one `profile` root covers them. */
function underOneRoot(trees: Recording): Recording {
  const issued = new Spans(trees.spans.length + 1)
  issued.name[issued.length++] = 'profile'
  issued.size[0] = issued.capacity
  issued.cpuStartNs[0] = trees.spans.cpuStartNs[0]
  for (let row = 0; row < trees.spans.length; row += trees.spans.size[row]) {
    issued.cpuEndNs[0] = issued.cpuEndNs[issued.appendTree(trees.spans, row, 0, 0)]
  }
  const spans = new Spans(issued.length)
  appendInFinishOrder(spans, issued, 0, (leaf) => trueEndNs(issued, leaf))
  sumParents(spans, 0, false)
  const { uncertaintyNs } = trees.roots[0]

  return { ...trees, spans, roots: [{ kind: 'profile', uncertaintyNs }] }
}
