// Finds the scopes whose long runs of small draws take CPU time that matters to the frame.

import { UNBATCHED_DRAWS, UNBATCHED_NS } from '../../model/counters.js'
import { NS_PER_MS, type Recording } from '../../model/recording.js'
import { editableStackOf, placeAt, placeTree } from '../../model/scope-info.js'
import { median, sum } from '../../model/statistics.js'
import type { Finding, Report } from '../report-types.js'
import { UNBATCHED_MATTERS } from '../thresholds.js'
import type { Setting } from './rules/rule.js'
import { unbatchedWords } from './rules/unbatched.js'

/** With an entry for each frame. */
interface Runs {
  path: string[]
  draws: number[]
  ns: number[]
}

/** `frameRows` are the roots of the frames that count. */
export function unbatchedFindings(
  recording: Recording,
  frameRows: number[],
  report: Report,
  setting: Setting,
): Finding[] {
  const intervalMs = report.frameIntervalMs?.median ?? Infinity
  const leastMs = Math.max(
    Math.min(intervalMs * UNBATCHED_MATTERS.share, UNBATCHED_MATTERS.surelyMs),
    UNBATCHED_MATTERS.leastMs,
  )
  const typical = (scopes: Runs[], figure: 'draws' | 'ns') =>
    median(frameRows.map((_, frame) => sum(scopes.map((scope) => scope[figure][frame] ?? 0))))
  const matters = (scopes: Runs[]) => typical(scopes, 'ns') >= leastMs * NS_PER_MS

  const all = runsByScope(recording, frameRows).sort((a, b) => sum(b.ns) - sum(a.ns))
  const apart = all.filter((scope) => matters([scope]))
  const rest = all.filter((scope) => !apart.includes(scope))
  const places = placeTree(recording.facts!.scene)
  return [...apart.map((scope) => [scope]), ...(matters(rest) ? [rest] : [])].map((scopes) => {
    const { path } = scopes[0]
    const subject = path.at(-1)!
    return {
      kind: 'unbatched',
      subject,
      ...unbatchedWords(subject, Math.round(typical(scopes, 'draws')), scopes.length - 1, setting),
      when: 'every frame',
      ms: typical(scopes, 'ns') / NS_PER_MS,
      bytes: null,
      frames: [],
      picture: null,
      stack: editableStackOf(placeAt(places, path)),
    }
  })
}

function runsByScope({ spans }: Recording, frameRows: number[]): Runs[] {
  const [draws, ns] = [UNBATCHED_DRAWS, UNBATCHED_NS].map(
    (counter) => spans.counts.columns[counter],
  )
  if (!draws || !ns) return []
  const byPath = new Map<string, Runs>()
  frameRows.forEach((root, frame) => {
    const open: number[] = []
    for (let row = root; row < root + spans.size[root]; row++) {
      while (open.length > 0 && open.at(-1)! + spans.size[open.at(-1)!] <= row) open.pop()
      open.push(row)
      if (!(draws[row] > 0)) continue
      const path = open.map((each) => spans.name[each])
      const key = JSON.stringify(path)
      const runs = byPath.get(key) ?? { path, draws: [], ns: [] }
      byPath.set(key, runs)
      runs.draws[frame] = (runs.draws[frame] ?? 0) + draws[row]
      runs.ns[frame] = (runs.ns[frame] ?? 0) + (ns[row] || 0)
    }
  })
  return [...byPath.values()]
}
