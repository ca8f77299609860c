// A run of `compare`: only the frames that were drawn in the page's turns, with each turn's times.

import { runToEnd } from '../../model/job.js'
import { unstack } from '../../model/pass-stack.js'
import { NS_PER_MS, rootRows, type Recording, type Root } from '../../model/recording.js'
import { mean, sum } from '../../model/statistics.js'
import { CallTree } from '../call-tree.js'
import { cpuTimesNs, pathKey, readRun, type Run } from './runs.js'

/** The numbers of the frames of one turn: the first, and the one after the last. */
export type FrameRange = [from: number, to: number]

/** `turns` are in order, and one that has no frames left reads NaN. Null if none has any. */
export function runOfTurns(saved: Recording, turns: FrameRange[]): Run | null {
  const recording = runToEnd(unstack(saved))
  const rootsByTurn = turns.map((): [Root, number][] => [])
  let [turn, number] = [0, -1]
  for (const [root, row] of rootRows(recording)) {
    // What lies between frames goes with the one before.
    number = root.number ?? number
    while (turn < turns.length && number >= turns[turn][1]) turn++
    if (number >= turns[turn]?.[0] && !root.outlier) rootsByTurn[turn].push([root, row])
  }
  const run = readRun(recording, rootsByTurn.flat())
  if (!run.cpu) return null

  for (const times of [...run.scopes.values(), ...Object.values(run.cpu)]) times.turnsMs = []
  for (const roots of rootsByTurn) {
    const frames = roots.filter(([{ kind }]) => kind === 'frame').length
    const tree = new CallTree()
    for (const [, row] of roots) tree.add(recording.spans, row, false)
    const nodes = tree.top.descendants()
    const selfNs = new Map(nodes.map(({ path, gpuSelfNs }) => [pathKey(path), sum(gpuSelfNs)]))
    for (const [key, { turnsMs }] of run.scopes) {
      turnsMs!.push(frames > 0 ? (selfNs.get(key) ?? 0) / frames / NS_PER_MS : NaN)
    }
    const cpuNs = cpuTimesNs(recording, roots)
    for (const part of ['whole', 'working', 'waiting'] as const) {
      run.cpu[part]?.turnsMs!.push(mean(cpuNs[part]) / NS_PER_MS)
    }
  }
  return run
}
