// What one run says of its counts: for each scope, how they are spread over the frames.

import { COUNTER_NAMES, DRAWS, REPORTED_COUNTS, type CountName } from '../../model/counters.js'
import type { Recording, Root } from '../../model/recording.js'
import { mean } from '../../model/statistics.js'
import { MAX_REPORT_DEPTH } from '../call-tree.js'

/** Over all frames, with 0 for one that lacks the scope. The quartiles bound the usual frame. */
export interface Spread {
  mean: number
  lowQuartile: number
  highQuartile: number
  max: number
}

/** With its children's. A count that is unknown is absent. */
export interface ScopeCounts {
  path: string[]
  counts: Partial<Record<CountName, Spread>>
}

interface Node {
  path: string[]
  children: Map<string, Node>
  /** By count, the amounts in the frames that have the scope. */
  amounts: number[][]
  lastFrame: number
}

/** The first release counted only draws. */
export function countNamesOf({ spans, facts }: Recording): CountName[] {
  if (facts?.hasCounts) return [...REPORTED_COUNTS]
  return spans.counts.columns[DRAWS] ? ['draws'] : []
}

/** Parents first. What lies between frames goes with the next. Without frames, each root stands for one. */
export function countsOfRun(recording: Recording, roots: [Root, number][]): ScopeCounts[] {
  const { spans } = recording
  const framed = roots.filter(([{ kind }]) => kind === 'frame')
  const frames = framed.length > 0 ? framed : roots
  const names = countNamesOf(recording)
  if (names.length === 0) return []
  const counters = names.map((name) => COUNTER_NAMES.indexOf(name))
  const nodes: Node[] = []
  const newNode = (path: string[]): Node => {
    return { path, children: new Map(), amounts: names.map(() => []), lastFrame: -1 }
  }

  function visit(row: number, parent: Node, frame: number): void {
    const name = spans.name[row]
    let node = parent.children.get(name)
    if (!node) {
      node = newNode([...parent.path, name])
      parent.children.set(name, node)
      nodes.push(node)
    }
    const earlier = (amounts: number[]) => (node.lastFrame === frame ? amounts.pop()! : 0)
    node.amounts.forEach((amounts, index) =>
      amounts.push(earlier(amounts) + spans.countIn(row, counters[index])),
    )
    node.lastFrame = frame
    if (node.path.length >= MAX_REPORT_DEPTH) return
    for (let child = row + 1; child < row + spans.size[row]; child += spans.size[child]) {
      visit(child, node, frame)
    }
  }
  const top = newNode([])
  let frame = 0
  for (const [{ kind }, row] of roots) {
    visit(row, top, Math.min(frame, frames.length - 1))
    if (kind === 'frame' || framed.length === 0) frame++
  }

  return nodes.map(({ path, amounts }) => ({
    path,
    counts: Object.fromEntries(
      names.flatMap((name, index) =>
        amounts[index].some(Number.isNaN) ? [] : [[name, spreadOf(amounts[index], frames.length)]],
      ),
    ),
  }))
}

function spreadOf(amounts: number[], frames: number): Spread {
  const sorted = amounts.sort((a, b) => a - b)
  const absent = frames - sorted.length
  const at = (share: number) => sorted[Math.round((frames - 1) * share) - absent] ?? 0
  return {
    mean: (mean(sorted) * sorted.length) / frames,
    lowQuartile: at(0.25),
    highQuartile: at(0.75),
    max: at(1),
  }
}
