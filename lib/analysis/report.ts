// Makes the report of a recording: statistics for each path, and what limits the frame rate.

import {
  COMPILE_COUNT,
  DRAWS,
  PRIMITIVES,
  UPLOAD_BYTES,
  type Counter,
  type Counts,
} from '../model/counters.js'
import type { Job } from '../model/job.js'
import { NS_PER_MS, rootRows, type Recording, type RecordingFacts } from '../model/recording.js'
import { placeTree, type PlaceTree } from '../model/scope-info.js'
import type { ReplaySplit } from '../model/split.js'
import { sum } from '../model/statistics.js'
import { CallTree, type PathNode } from './call-tree.js'
import { findHitches } from './hitches.js'
import { findPace, frameIntervalsNs, sampleFrames } from './pace.js'
import { reportPlace, type PlaceReport } from './place-report.js'
import type { Report, ScopeReport, Times } from './report-types.js'
import { summarizeAsMs } from './statistics.js'

/** Only `record` measures it, so a page need not carry the code that finds it. */
export type Distortion = Pick<Report, 'distortion' | 'undisturbed'>

const BOUNDS = ['gpu', 'cpu', 'display'] as const

/** Statistics for each path of a recording that has both timelines. */
export function* buildReport(
  recording: Recording,
  tree: CallTree = new CallTree(),
  { distortion, undisturbed }: Distortion = { distortion: null, undisturbed: null },
): Job<Report> {
  const { spans } = recording
  const facts = recording.facts!
  const uncertaintiesNs: number[] = []
  const hitches = findHitches(recording)
  let frames = 0
  let outliers = 0
  let gpuNs = 0
  let firstNs = Infinity
  let lastNs = 0

  for (const [{ outlier }, row] of rootRows(recording)) {
    if (!outlier) continue
    outliers++
    tree.add(spans, row, true)
    yield
  }
  for (const [{ kind, outlier, uncertaintyNs }, row] of rootRows(recording)) {
    if (outlier) continue
    yield* tree.addRoot(spans, row, kind, hitches.has(row))
    const startNs = spans.cpuStartNs[row]
    if (kind === 'frame') frames++
    if (uncertaintyNs !== undefined) uncertaintiesNs.push(uncertaintyNs)
    gpuNs += spans.gpuNs(row)
    firstNs = Math.min(firstNs, startNs)
    lastNs = spans.cpuEndNs[row]
  }

  const scopes: ScopeReport[] = []
  const nodes = tree.top.descendants()
  const isInWhole = (node: PathNode) => frames === 0 || node.path[0] === 'frame'
  const wholeNs = sum(
    nodes.map((node) =>
      node.depth === 1 && isInWhole(node) ? sum(node.gpuNs.slice(node.outliers)) : 0,
    ),
  )
  const placesByDepth: (PlaceTree | undefined)[] = [placeTree(facts.scene)]
  let root = nodes[0]
  for (const node of nodes) {
    if (node.depth === 1) root = node
    const found = placesByDepth[node.depth - 1]?.children.get(node.name)
    placesByDepth[node.depth] = found
    scopes.push({
      ...reportScope(node, root, facts, isInWhole(node) ? wholeNs : 0, spans.counts),
      ...reportPlace(found?.place, facts.scene),
    })
    yield
  }

  const { renderer, timer, verdict, dropped, warmupFrames, cutScopes, aligned, notes } = facts
  const overCounts = timer !== 'sync' && !aligned && gpuNs > lastNs - firstNs
  const samples = facts.tookTurns ? [] : sampleFrames(recording)
  yield
  const hasGpuClock = timer !== 'sync' && timer !== 'none'
  const isJudgeable = hasGpuClock && verdict !== 'unreliable' && (!overCounts || undisturbed)
  const pace = isJudgeable && samples.length > 0 ? findPace(samples, facts, undisturbed) : null
  return {
    name: recording.name,
    frames,
    outliers,
    hitches: hitches.size,
    tracks: 'both',
    unit: null,
    renderer,
    canvas: facts.scene?.canvas ?? null,
    timer,
    split: recording.isResplit ? 'replay' : 'timer',
    verdict,
    syncVerdict: facts.syncVerdict ?? null,
    resolutionMs: facts.resolutionNs && facts.resolutionNs / NS_PER_MS,
    cpuResolutionMs: facts.cpuResolutionNs && facts.cpuResolutionNs / NS_PER_MS,
    dropped,
    warmupFrames,
    cutScopes,
    frameIntervalMs: summarizeAsMs(frameIntervalsNs(samples)),
    bound: BOUNDS.find((bound) => bound === pace?.limit) ?? null,
    pace,
    distortion,
    undisturbed,
    overCounts,
    latencyUncertaintyMs: aligned ? (summarizeAsMs(uncertaintiesNs)?.median ?? null) : null,
    slowFrames: null,
    load: null,
    findings: [],
    script: null,
    memory: null,
    search: null,
    why: null,
    errors: facts.errors ?? [],
    notes: [
      ...(recording.isResplit ? [splitNote(facts.split!)] : []),
      ...notes,
      ...(tree.isTruncated
        ? [`Deeper scopes are not listed: this report ends at level ${tree.maxDepth}.`]
        : []),
    ],
    scopes,
  }
}

/** `root` is the node's outermost scope. */
function reportScope(
  node: PathNode,
  root: PathNode,
  facts: RecordingFacts,
  wholeNs: number,
  counts: Counts,
): Omit<ScopeReport, keyof PlaceReport> {
  const outlierOnly = node.outliers === node.gpuNs.length
  const from = outlierOnly ? 0 : node.outliers
  const samples = node.gpuNs.length - from
  const times = (valuesNs: number[]): NonNullable<Times> => {
    const summary = summarizeAsMs(valuesNs.slice(from))!
    for (let outlier = 0; outlier < from; outlier++) {
      summary.max = Math.max(summary.max, valuesNs[outlier] / NS_PER_MS)
    }
    return summary
  }
  const shareOf = (valuesNs: number[]) =>
    outlierOnly || !wholeNs ? null : sum(valuesNs.slice(from)) / wholeNs
  const meanCount = (counter: Counter) =>
    (counts.columns[counter] || facts.hasCounts) && !Number.isNaN(node.counts[counter])
      ? node.counts[counter] / samples
      : null
  const runs = root.gpuNs.length - root.outliers
  const average = (valuesNs: number[]) =>
    sum(valuesNs.filter((_, entry) => entry >= node.outliers && !node.hitches?.has(entry))) /
      (runs - (root.hitches?.size ?? 0)) /
      NS_PER_MS || 0
  const gpuMs = times(node.gpuNs)
  return {
    path: node.path,
    samples,
    presence: outlierOnly ? 0 : Math.min(samples / runs, 1),
    calls: node.calls / samples,
    draws: meanCount(DRAWS),
    counts: facts.hasCounts
      ? {
          draws: meanCount(DRAWS),
          primitives: meanCount(PRIMITIVES),
          uploadBytes: meanCount(UPLOAD_BYTES)!,
          compiles: meanCount(COMPILE_COUNT)!,
        }
      : null,
    average: {
      gpuMs: average(node.gpuNs),
      gpuSelfMs: average(node.gpuSelfNs),
      cpuMs: average(node.cpuNs),
      cpuSelfMs: average(node.cpuSelfNs),
    },
    gpuMs,
    gpuSelfMs: times(node.gpuSelfNs),
    cpuMs: times(node.cpuNs),
    cpuSelfMs: times(node.cpuSelfNs),
    latencyMs: facts.aligned ? times(node.latencyNs) : null,
    share: shareOf(node.gpuNs),
    selfShare: shareOf(node.gpuSelfNs),
    estimate: false,
    belowResolution: Math.min(gpuMs.median, gpuMs.mean) * NS_PER_MS < (facts.resolutionNs || 0.5),
    outlierOnly,
    traffic: null,
    why: null,
  }
}

function splitNote({ reason, busyShare }: ReplaySplit): string {
  const total = busyShare
    ? `${Math.max(Math.round(busyShare * 100), 1)}% of each frame's total`
    : "each frame's total"
  return `The scopes' GPU times are ${total}, shared out as replays of one frame found, because ${reason}. The saved GPU track and \`diff\` keep the timer's.`
}
