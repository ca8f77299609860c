// Shares out each frame's GPU time as replays found it to be shared. The frames' totals stay as measured,
// less any waits for script that the timer counted.

import { DRAWS } from '../model/counters.js'
import { type Recording, rootRows, type WholeFrame } from '../model/recording.js'
import { Spans } from '../model/spans.js'
import { median } from '../model/statistics.js'
import { sum } from './statistics.js'
import { SPLIT_SPIKE_RATIO } from './thresholds.js'

export function withSplit(recording: Recording): Recording {
  const split = recording.facts?.split
  if (!split || recording.isResplit || recording.overlaps || recording.tracks === 'cpu')
    return recording
  const spans = new Spans(recording.spans.length)
  for (const [, row] of rootRows(recording)) spans.appendTree(recording.spans, row, 0, 0)
  const replayedMs = new Map(split.scopes.map(({ path, ms }) => [JSON.stringify(path), ms]))
  const frames = [...rootRows(recording)].flatMap(([{ kind }, row]) =>
    kind === 'frame' ? [rowsOf(spans, row)] : [],
  )
  const usualNs = usualTimes(frames)
  const { busyShare = 1 } = split
  for (const rows of frames) {
    shareOut(rows, replayedMs, split.restMs, usualNs)
    layOut(spans, rows, busyShare)
  }
  const busyIn = (checked?: WholeFrame[]) =>
    checked?.map((each) => ({ ...each, gpuNs: each.gpuNs * busyShare }))
  const { wholeFrames, splitFrames } = recording.facts!
  const facts = {
    ...recording.facts!,
    wholeFrames: busyIn(wholeFrames),
    splitFrames: busyIn(splitFrames),
  }
  return { ...recording, facts, spans, isResplit: true }
}

interface Row {
  row: number
  key: string
  selfNs: number
  draws: number
}

function rowsOf(spans: Spans, root: number): Row[] {
  const rows: Row[] = []
  const open: { end: number; path: string[]; row: Row }[] = []
  for (let row = root; row < root + spans.size[root]; row++) {
    while (open.length > 0 && open.at(-1)!.end <= row) open.pop()
    const parent = open.at(-1)
    const path = [...(parent?.path ?? []), spans.name[row]]
    rows.push({
      row,
      key: JSON.stringify(path),
      selfNs: spans.gpuNs(row),
      draws: spans.counts.columns[DRAWS]?.[row] ?? 0,
    })
    if (parent) parent.row.selfNs -= spans.gpuNs(row)
    open.push({ end: row + spans.size[row], path, row: rows.at(-1)! })
  }
  return rows
}

function usualTimes(frames: Row[][]): Map<string, number> {
  const byKey = new Map<string, number[]>()
  for (const { key, selfNs } of frames.flat()) {
    if (!byKey.has(key)) byKey.set(key, [])
    byKey.get(key)!.push(selfNs)
  }
  return new Map([...byKey].map(([key, timesNs]) => [key, median(timesNs)]))
}

/** The replayed frame says nothing of a spike, or of draws that it lacked. Those keep their times. */
function shareOut(
  rows: Row[],
  replayedMs: Map<string, number>,
  restMs: number,
  usualNs: Map<string, number>,
): void {
  const keptNs = rows.map(({ key, selfNs, draws }) => {
    if (draws !== 0 && !replayedMs.has(key)) return selfNs
    return selfNs > usualNs.get(key)! * SPLIT_SPIKE_RATIO ? selfNs - usualNs.get(key)! : 0
  })
  // The runs of one scope, and all that no replay measures, share by what the timer read.
  const groupOf = ({ key }: Row) => (replayedMs.has(key) ? key : '')
  const readNs = rows.map(({ selfNs }, at) => Math.max(selfNs - keptNs[at], 0) + Number.EPSILON)
  const groupNs = new Map<string, number>()
  rows.forEach((row, at) =>
    groupNs.set(groupOf(row), (groupNs.get(groupOf(row)) ?? 0) + readNs[at]),
  )
  const weights = rows.map(
    (row, at) => ((replayedMs.get(row.key) ?? restMs) * readNs[at]) / groupNs.get(groupOf(row))!,
  )
  const scale = (sum(rows.map(({ selfNs }) => selfNs)) - sum(keptNs)) / sum(weights)
  if (groupNs.size < 2 || !Number.isFinite(scale)) return
  rows.forEach((row, at) => (row.selfNs = keptNs[at] + weights[at] * scale))
}

/** Each scope's own time comes ahead of its children. The frame ends when it did. */
function layOut(spans: Spans, rows: Row[], busyShare: number): void {
  const root = rows[0].row
  const startsNs = [spans.gpuStartNs[root] + spans.gpuNs(root) * (1 - busyShare)]
  for (const { selfNs } of rows) startsNs.push(startsNs.at(-1)! + selfNs * busyShare)
  startsNs[rows.length] = spans.gpuEndNs[root]
  rows.forEach(({ row }, at) => {
    spans.gpuStartNs[row] = Math.round(startsNs[at])
    spans.gpuEndNs[row] = Math.round(startsNs[at + spans.size[row]])
  })
}
