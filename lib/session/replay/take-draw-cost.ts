// Finds what each of a frame's small draws costs the GPU and its driver, which batching would save.

import { unbatchedPaths } from '../../analysis/findings/unbatched.js'
import { type Edit, UNALTERED } from '../../model/edits.js'
import { sum } from '../../model/statistics.js'
import type { Frozen } from '../pictures/take-pictures.js'
import { timeCalmly } from './measure-split.js'
import { faultOf } from './remote-frame.js'

const FOR_MS = 400

/** It never rejects for a fault of the page's. */
export async function takeDrawCost({ recording, context, frame }: Frozen): Promise<void> {
  const paths = new Set(unbatchedPaths(recording).map((path) => JSON.stringify(path)))
  if (paths.size === 0) return
  try {
    const parts = await frame.freeze()
    const chosen = parts.filter(({ path }) =>
      paths.has(JSON.stringify(context.paths!.fromPage(path))),
    )
    const [keys, allKeys] = [chosen, parts].map((some) => some.map(({ key }) => key))
    const [draws, allDraws] = [chosen, parts].map((some) => sum(some.map((part) => part.draws)))
    const edits: Edit[] = [
      UNALTERED,
      { variant: 'oneTriangle', keys },
      { variant: 'leftOut', keys },
      { variant: 'leftOut', keys: allKeys },
    ]
    const [frameMs, emptiedMs, withoutMs, setUpMs] = await timeCalmly(frame, edits, FOR_MS)
    // The calls that set a draw up stay when it is left out, and would go with it.
    const msPerDraw = Math.max(emptiedMs - withoutMs, 0) / draws + setUpMs / allDraws
    if (Number.isFinite(msPerDraw)) recording.facts!.drawCost = { frameMs, msPerDraw }
  } catch (error) {
    faultOf(error)
  }
}
