// Finds the scopes with long runs of small draws, and prices each by what batching would save of a frame.

import { DRAWS, UNBATCHED_DRAWS, UNBATCHED_NS } from '../../model/counters.js'
import type { EngineJob } from '../../model/jobs.js'
import { NS_PER_MS, rootRows, type Recording } from '../../model/recording.js'
import { editableStackOf, placeAt, placeTree } from '../../model/scope-info.js'
import { median, sum } from '../../model/statistics.js'
import type { Finding, Report } from '../report-types.js'
import { UNBATCHED_MATTERS } from '../thresholds.js'
import type { Charge } from './charges.js'
import { countedRows, totalOf } from './counted-rows.js'
import { PLAIN_FINDING, type Setting } from './rules/rule.js'
import { unbatchedWords } from './rules/unbatched.js'

/** With fewer in a frame, a replay isn't worth its time. */
const FEWEST_PRICED_DRAWS = 200
/** The engine does these for each object, ahead of its draw. */
const AHEAD_OF_DRAWS: (EngineJob | undefined)[] = ['updating matrices', 'culling and sorting']

/** With an entry for each frame. */
interface Runs {
  path: string[]
  draws: number[]
  ns: number[]
}

/** The scopes that a replay should price. */
export function unbatchedPaths(recording: Recording): string[][] {
  const rows = frameRows(recording)
  const all = runsByScope(recording, rows)
  return typical(all, 'draws', rows) >= FEWEST_PRICED_DRAWS ? all.map(({ path }) => path) : []
}

/** `charges` are those of the typical frame. */
export function unbatchedFindings(
  recording: Recording,
  report: Report,
  charges: Charge[],
  setting: Setting,
): Finding[] {
  const rows = frameRows(recording)
  const all = runsByScope(recording, rows).sort(
    (a, b) => sum(b.ns.filter(Boolean)) - sum(a.ns.filter(Boolean)),
  )
  if (all.length === 0) return []
  const { spans, facts } = recording
  const allDraws = median(rows.map((row) => totalOf(spans, row, DRAWS)))
  const jobMs = (jobs: typeof AHEAD_OF_DRAWS) =>
    sum(charges.map(({ causes, ns }) => (jobs.includes(causes[0]?.job) ? ns : 0))) / NS_PER_MS
  const aheadMsPerDraw = jobMs(AHEAD_OF_DRAWS) / allDraws || 0
  // Looking programs up lies within the runs, and has a cause of its own.
  const lookUpMsPerDraw = jobMs(['looking up programs']) / allDraws || 0
  const setUpMsPerDraw = jobMs(['setting up draws']) / allDraws || 0

  /** The GPU and the CPU work at once, so a frame is as long as the slower. */
  const savedMs = (scopes: Runs[]) => {
    const draws = typical(scopes, 'draws', rows)
    const runsMs = Math.max(typical(scopes, 'ns', rows) / NS_PER_MS - draws * lookUpMsPerDraw, 0)
    const { pace } = report
    const { drawCost } = facts!
    if (!pace || !drawCost) return runsMs + draws * aheadMsPerDraw
    // Samples also hold the waits on a full command buffer, which go as far as the GPU's work does.
    const cpuSavedMs = Math.max(runsMs, draws * setUpMsPerDraw) + draws * aheadMsPerDraw
    const cpuMs = pace.cpuMs + pace.betweenMs
    const gpuLeftMs =
      Math.min(pace.gpuMs, drawCost.frameMs) *
      Math.max(1 - (draws * drawCost.msPerDraw) / drawCost.frameMs, 0)
    return Math.max(cpuMs, pace.gpuMs) - Math.max(cpuMs - cpuSavedMs, gpuLeftMs)
  }
  const intervalMs = report.frameIntervalMs?.median ?? Infinity
  const leastMs = Math.max(
    Math.min(intervalMs * UNBATCHED_MATTERS.share, UNBATCHED_MATTERS.surelyMs),
    UNBATCHED_MATTERS.leastMs,
  )
  const cpuMsOf = (scopes: Runs[]) => typical(scopes, 'ns', rows) / NS_PER_MS
  const wholeMs = savedMs(all)
  const shareOf = (scopes: Runs[]) => (wholeMs * cpuMsOf(scopes)) / cpuMsOf(all) || 0

  const apart = all.filter((scope) => shareOf([scope]) >= leastMs)
  const rest = all.filter((scope) => !apart.includes(scope))
  const places = placeTree(facts!.scene)
  return [...apart.map((scope) => [scope]), ...(shareOf(rest) >= leastMs ? [rest] : [])].map(
    (scopes) => {
      const { path } = scopes[0]
      const subject = path.at(-1)!
      return {
        ...PLAIN_FINDING,
        kind: 'unbatched',
        subject,
        ...unbatchedWords(
          subject,
          Math.round(typical(scopes, 'draws', rows)),
          scopes.length - 1,
          setting,
        ),
        when: 'every frame',
        ms: shareOf(scopes),
        stack: editableStackOf(placeAt(places, path)),
      }
    },
  )
}

function frameRows(recording: Recording): number[] {
  return [...rootRows(recording)].flatMap(([{ kind, outlier, loadNs }, row]) =>
    kind === 'frame' && !outlier && loadNs === undefined ? row : [],
  )
}

function typical(scopes: Runs[], figure: 'draws' | 'ns', rows: number[]): number {
  return median(rows.map((_, frame) => sum(scopes.map((scope) => scope[figure][frame] ?? 0))))
}

function runsByScope({ spans }: Recording, rows: number[]): Runs[] {
  const [draws, ns] = [UNBATCHED_DRAWS, UNBATCHED_NS].map(
    (counter) => spans.counts.columns[counter],
  )
  if (!draws || !ns) return []
  const byPath = new Map<string, Runs>()
  rows.forEach((root, frame) => {
    for (const [path, row] of countedRows(spans, root, UNBATCHED_DRAWS)) {
      const key = JSON.stringify(path)
      const runs = byPath.get(key) ?? { path, draws: [], ns: [] }
      byPath.set(key, runs)
      runs.draws[frame] = (runs.draws[frame] ?? 0) + draws[row]
      runs.ns[frame] = (runs.ns[frame] ?? 0) + (ns[row] || 0)
    }
  })
  return [...byPath.values()]
}
