import { MarkKind, NOT_A_FRAME, type Marks } from '../../model/marks.js'
import { coverParents } from '../../model/pass-times.js'
import type { Spans } from '../../model/spans.js'
import { State, type Work } from './work.js'

/**
 * Rewrites the last tree of `spans`, whose marks begin at `open`, with the true times of its work,
 * counted from the earliest. Scopes whose work has no time are taken out, since they would read 0.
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
  let hasUnmeasuredPass = false
  let mark = open
  let source = (spans.length = root)

  /** Returns whether the scope held any work. */
  const rewrite = (): boolean => {
    const work = workByMark.get(mark++)
    const row = spans.length++
    const measuredBefore = measured.length
    const isMeasured = work?.state === State.Measured
    let hadWork = work !== undefined
    if (isMeasured) measured.push(work)
    hasUnmeasuredPass ||= work?.state === State.Unmeasured && !work.isCopy
    spans.name[row] = work?.name ?? spans.name[source]
    spans.cpuStartNs[row] = spans.cpuStartNs[source]
    spans.cpuEndNs[row] = spans.cpuEndNs[source++]
    spans.gpuStartNs[row] = isMeasured ? work.beginNs : NaN
    spans.gpuEndNs[row] = isMeasured ? work.endNs : NaN
    while (marks.kind[mark & marks.mask] === MarkKind.Open) hadWork = rewrite() || hadWork
    mark++
    const isIdleFrame = row === root && isFrame && !hasUnmeasuredPass
    if (hadWork && measured.length === measuredBefore && !isIdleFrame) spans.length = row
    spans.size[row] = spans.length - row
    return hadWork
  }
  rewrite()

  const originNs = measured.reduce((least, { beginNs }) => Math.min(least, beginNs), Infinity)
  for (let row = root, endNs = 0; row < spans.length; row++) {
    // A scope with no work sits where the one before it ended.
    const isEmpty = Number.isNaN(spans.gpuEndNs[row])
    spans.gpuStartNs[row] = isEmpty ? endNs : spans.gpuStartNs[row] - originNs
    spans.gpuEndNs[row] = isEmpty ? endNs : (endNs = spans.gpuEndNs[row] - originNs)
  }
  coverParents(spans, root, isFrame)
  return [measured, originNs, hasUnmeasuredPass && spans.length === root]
}
