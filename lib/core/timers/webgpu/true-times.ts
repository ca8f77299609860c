import { MarkKind, NOT_A_FRAME, type Marks } from '../../../model/marks.js'
import { appendInFinishOrder, sumParents } from '../../../model/pass-times.js'
import { Spans } from '../../../model/spans.js'
import { State, type Work } from './work.js'

/**
 * Rewrites the last tree of `spans`, whose marks begin at `open`, with the times of its work, counted
 * from the earliest. Scopes whose work has no time are taken out, since they would read 0.
 */
export function writeTrueTimes(
  spans: Spans,
  root: number,
  marks: Marks,
  open: number,
  workByMark: Map<number, Work>,
): [measured: Work[], originNs: number, isWhollyUnmeasured: boolean] {
  const isFrame = marks.frameNumber[open & marks.mask] !== NOT_A_FRAME
  const measured: Work[] = []
  const issued = new Spans(spans.length - root)
  const ranks: (number | undefined)[] = []
  let hasUnmeasuredPass = false
  let mark = open
  let source = root

  /** Returns whether the scope held any work. */
  const rewrite = (parent: number): boolean => {
    const work = workByMark.get(mark++)
    const row = issued.length++
    const measuredBefore = measured.length
    const isMeasured = work?.state === State.Measured
    let hadWork = work !== undefined
    if (isMeasured) measured.push(work)
    hasUnmeasuredPass ||= work?.state === State.Unmeasured && !work.isCopy
    issued.name[row] = work?.name ?? spans.name[source]
    issued.counts.clearRow(row)
    issued.counts.addRow(row, spans.counts, source)
    issued.cpuStartNs[row] = spans.cpuStartNs[source]
    issued.cpuEndNs[row] = spans.cpuEndNs[source++]
    issued.gpuStartNs[row] = isMeasured ? work.beginNs : NaN
    issued.gpuEndNs[row] = isMeasured ? work.beginNs + work.addedNs : NaN
    issued.passLengthsNs()[row] = isMeasured ? work.endNs - work.beginNs : 0
    ranks[row] = isMeasured ? work.rank : undefined
    while (marks.kind[mark & marks.mask] === MarkKind.Open) hadWork = rewrite(row) || hadWork
    mark++
    const isIdleFrame = row === 0 && isFrame && !hasUnmeasuredPass
    if (hadWork && measured.length === measuredBefore && !isIdleFrame) {
      issued.length = row
      // Its work ran all the same.
      const hasRun = parent >= 0 && work?.state !== State.Gone
      if (hasRun) issued.counts.addRow(parent, issued.counts, row)
    }
    issued.size[row] = issued.length - row
    return hadWork
  }
  rewrite(-1)

  spans.length = root
  if (issued.length === 0) return [measured, NaN, hasUnmeasuredPass]
  appendInFinishOrder(spans, issued, 0, (leaf) => ranks[leaf])
  const originNs = measured.reduce((least, { beginNs }) => Math.min(least, beginNs), Infinity)
  countFrom(originNs, spans, root)
  sumParents(spans, root, isFrame)
  return [measured, originNs, false]
}

function countFrom(originNs: number, spans: Spans, root: number): void {
  let previousEndNs = 0
  for (let row = root; row < spans.length; row++) {
    if (Number.isNaN(spans.gpuStartNs[row])) {
      // A scope with no work sits where the one before it ended.
      spans.gpuStartNs[row] = spans.gpuEndNs[row] = previousEndNs
      continue
    }
    spans.gpuStartNs[row] -= originNs
    spans.gpuEndNs[row] -= originNs
    previousEndNs = spans.gpuStartNs[row] + spans.passLengthsNs()[row]
  }
}
