import type { Job } from '../model/job.js'
import { NS_PER_MS, rootRows, type Recording } from '../model/recording.js'
import { findBound } from './bottleneck.js'
import { CallTree, MAX_REPORT_DEPTH, type PathNode } from './call-tree.js'
import type { Report, ScopeReport, Times } from './report-types.js'
import { sum, summarizeAsMs } from './statistics.js'

const SAMPLES_PER_STEP = 16

/** Statistics for each path of a recording, down to `maxDepth` levels. */
export function* buildReport(
  recording: Recording,
  maxDepth: number = MAX_REPORT_DEPTH,
): Job<Report> {
  const { facts, spans } = recording
  const tree = new CallTree(Math.min(maxDepth, MAX_REPORT_DEPTH))
  const frameGpuNs: number[] = []
  const frameCpuNs: number[] = []
  const intervalsNs: number[] = []
  const uncertaintiesNs: number[] = []
  let outliers = 0
  let samples = 0
  let gpuNs = 0
  let firstNs = Infinity
  let lastNs = 0
  let previousNumber = NaN
  let previousStartNs = 0

  for (const [{ outlier }, row] of rootRows(recording)) {
    if (!outlier) continue
    outliers++
    tree.add(spans, row, true)
    yield
  }
  for (const [{ kind, number, outlier, uncertaintyNs }, row] of rootRows(recording)) {
    if (outlier) continue
    if (kind === 'profile') {
      const parent = tree.addAlone(spans, row)
      for (let child = row + 1; child < row + spans.size[row]; child += spans.size[child]) {
        tree.add(spans, child, false, parent)
        if (++samples % SAMPLES_PER_STEP === 0) yield
      }
    } else if (recording.sampled) tree.addToSample(spans, row)
    else tree.add(spans, row, false)
    const startNs = spans.cpuStartNs[row]
    if (kind === 'frame') {
      frameGpuNs.push(spans.gpuNs(row))
      frameCpuNs.push(spans.cpuNs(row))
      if (number === previousNumber + 1) intervalsNs.push(startNs - previousStartNs)
      previousNumber = number ?? NaN
      previousStartNs = startNs
    }
    if (uncertaintyNs !== undefined) uncertaintiesNs.push(uncertaintyNs)
    gpuNs += spans.gpuNs(row)
    firstNs = Math.min(firstNs, startNs)
    lastNs = spans.cpuEndNs[row]
    yield
  }

  const scopes: ScopeReport[] = []
  const totalNs = (node: PathNode) => sum(ownTimes(recording, node)[0].slice(node.outliers))
  const tops = tree.top.children ?? new Map<string, PathNode>()
  const frames = frameGpuNs.length > 0 ? tops.get('frame') : undefined
  const wholeNs = frames ? totalNs(frames) : sum([...tops.values()].map(totalNs))
  for (const node of tree.top.descendants()) {
    scopes.push(reportScope(recording, node, frames && node.path[0] !== 'frame' ? 0 : wholeNs))
    yield
  }

  const hasBoth = recording.tracks === 'both'
  const runsAhead = hasBoth && facts?.timer !== 'sync'
  const overCounts = runsAhead && !facts?.aligned && gpuNs > lastNs - firstNs
  const frameIntervalMs = hasBoth || recording.tracks === 'cpu' ? summarizeAsMs(intervalsNs) : null
  const medianMs = (valuesNs: number[]) => summarizeAsMs(valuesNs)!.median
  const toMs = (ns?: number | null) => (ns ? ns / NS_PER_MS : null)
  const notes = [...(facts?.notes ?? [])]
  if (tree.isTruncated && maxDepth >= MAX_REPORT_DEPTH)
    notes.push('Scopes over 256 deep are not listed.')
  return {
    name: recording.name,
    frames: frameGpuNs.length,
    outliers,
    tracks: recording.tracks,
    unit: recording.unit ?? null,
    renderer: facts?.renderer ?? null,
    timer: facts?.timer ?? null,
    verdict: facts?.verdict ?? null,
    resolutionMs: toMs(facts?.resolutionNs),
    cpuResolutionMs: toMs(facts?.cpuResolutionNs),
    dropped: facts?.dropped ?? null,
    warmupFrames: facts?.warmupFrames ?? 0,
    cutScopes: facts?.cutScopes ?? 0,
    frameIntervalMs,
    bound:
      frameIntervalMs && runsAhead && !overCounts && facts?.verdict !== 'unreliable'
        ? findBound(medianMs(frameGpuNs), medianMs(frameCpuNs), frameIntervalMs.median)
        : null,
    overCounts,
    latencyUncertaintyMs:
      facts?.aligned && uncertaintiesNs.length ? medianMs(uncertaintiesNs) : null,
    notes,
    scopes,
  }
}

/** The total and self times of the timeline that shares are taken of. */
function ownTimes({ tracks }: Recording, node: PathNode): number[][] {
  return tracks === 'cpu' ? [node.cpuNs, node.cpuSelfNs] : [node.gpuNs, node.gpuSelfNs]
}

function reportScope(recording: Recording, node: PathNode, wholeNs: number): ScopeReport {
  const { tracks, facts, unit } = recording
  const outlierOnly = node.outliers === node.gpuNs.length
  const from = outlierOnly ? 0 : node.outliers
  const samples = node.gpuNs.length - from
  const times = (valuesNs: number[], isKnown: boolean | undefined): Times => {
    if (!isKnown || unit) return null
    const ordinary = summarizeAsMs(valuesNs.slice(from))!
    const slowest = summarizeAsMs(valuesNs.slice(0, from))
    return slowest && slowest.max > ordinary.max ? { ...ordinary, max: slowest.max } : ordinary
  }
  const [total, self] = ownTimes(recording, node).map((values) => sum(values.slice(from)))
  const shareOf = (part: number) => (outlierOnly || !wholeNs ? null : part / wholeNs)
  const hasCpu = tracks === 'both' || tracks === 'cpu'
  const gpuMs = times(node.gpuNs, tracks !== 'cpu')
  const typicalNs = gpuMs ? Math.min(gpuMs.median, gpuMs.mean) * NS_PER_MS : NaN
  return {
    path: node.path,
    samples,
    calls: recording.sampled ? null : node.calls / samples,
    draws: recording.spans.draws && node.draws / samples,
    gpuMs,
    gpuSelfMs: times(node.gpuSelfNs, tracks !== 'cpu'),
    cpuMs: times(node.cpuNs, hasCpu),
    cpuSelfMs: times(node.cpuSelfNs, hasCpu),
    latencyMs: times(node.latencyNs, tracks === 'both' && facts?.aligned),
    share: shareOf(total),
    selfShare: shareOf(self),
    ...(unit && { weight: { total, self } }),
    estimate: false,
    belowResolution: typicalNs === 0 || typicalNs < (facts?.resolutionNs ?? 0),
    outlierOnly,
  }
}
