// Reports on a recording from a file, which may lack a timeline or our facts.

import { runToEnd } from '../model/job.js'
import { noDrops, NS_PER_MS, type Recording, type RecordingFacts } from '../model/recording.js'
import { CallTree, MAX_REPORT_DEPTH, type OnPath } from './call-tree.js'
import { distortionNotes, findDistortion } from './distortion.js'
import { explain } from './findings/explain.js'
import { withFixes } from './fixes/report-fixes.js'
import { buildReportWithPasses } from './overlap.js'
import type { Report, ScopeReport, Times } from './report-types.js'
import { buildReport } from './report.js'
import { withWhy } from './why/report-why.js'
import { withSplit } from './with-split.js'

const NO_FACTS: RecordingFacts = {
  recordingId: '',
  timer: 'query',
  renderer: '',
  resolutionNs: null,
  cpuResolutionNs: null,
  aligned: false,
  verdict: null,
  dropped: noDrops(),
  droppedFrames: [],
  warmupFrames: 0,
  cutScopes: 0,
  notes: [],
}

/** The report of anything read from a file, down to `maxDepth` levels, with unknowns left null. */
export function reportOnSaved(
  saved: Recording,
  maxDepth: number = MAX_REPORT_DEPTH,
  onPath?: OnPath,
): Report {
  const recording = withSplit(saved)
  const { tracks, facts, spans } = recording
  // A lone timeline stands in for both, and the other's figures are then struck out.
  if (tracks !== 'both') {
    const source = spans.timeline(tracks === 'cpu' ? 'cpu' : 'gpu')
    spans
      .timeline(tracks === 'cpu' ? 'gpu' : 'cpu')
      .forEach((column, index) => column.set(source[index]))
  }
  const tree = new CallTree(Math.min(maxDepth, MAX_REPORT_DEPTH), onPath)
  if (tracks === 'both' && facts?.wholeFrames && !recording.overlaps) {
    const checked = runToEnd(buildReport(recording, tree, findDistortion(recording)))
    const notes = [...distortionNotes(facts, checked), ...checked.notes]
    return withReplays({ ...checked, notes }, recording)
  }
  const report = runToEnd(buildReportWithPasses({ ...recording, facts: facts ?? NO_FACTS }, tree))
  if (tracks === 'both') return withReplays(report, recording)
  return {
    // One that was made with no GPU timer is whole, and has its stalls and its memory.
    ...(facts?.timer === 'none' ? runToEnd(explain(report, recording)) : report),
    ...(!facts && { renderer: null, timer: null, dropped: null }),
    tracks,
    unit: recording.unit ?? null,
    frameIntervalMs: tracks === 'cpu' ? report.frameIntervalMs : null,
    bound: null,
    pace: null,
    overCounts: false,
    latencyUncertaintyMs: null,
    scopes: report.scopes.map((scope) => narrow(scope, recording)),
  }
}

function withReplays(report: Report, recording: Recording): Report {
  return withFixes(withWhy(runToEnd(explain(report, recording)), recording), recording)
}

function narrow(scope: ScopeReport, { tracks, unit, sampled }: Recording): ScopeReport {
  const totalMs = (times: Times) => times!.mean * scope.samples
  const kept = (times: Times, isCpu: boolean): Times => {
    if (unit || isCpu !== (tracks === 'cpu')) return null
    if (!sampled) return times
    // Runs of samples are not calls, so only their total means anything.
    const total = totalMs(times)
    return { mean: total, median: total, p95: total, p99: total, max: total }
  }
  const averaged = (ms: number | null, times: Times, isCpu: boolean) =>
    kept(times, isCpu) && (sampled ? totalMs(times) : ms)
  const { average } = scope
  const weightOf = (times: Times) => Number((totalMs(times) * NS_PER_MS).toPrecision(12))
  return {
    ...scope,
    ...(sampled && {
      samples: 1,
      presence: 1,
      calls: null,
      belowResolution: totalMs(scope.gpuMs) === 0,
    }),
    ...(unit && { weight: { total: weightOf(scope.gpuMs), self: weightOf(scope.gpuSelfMs) } }),
    average: {
      gpuMs: averaged(average.gpuMs, scope.gpuMs, false),
      gpuSelfMs: averaged(average.gpuSelfMs, scope.gpuSelfMs, false),
      cpuMs: averaged(average.cpuMs, scope.cpuMs, true),
      cpuSelfMs: averaged(average.cpuSelfMs, scope.cpuSelfMs, true),
    },
    gpuMs: kept(scope.gpuMs, false),
    ...(scope.lengthMs && { lengthMs: kept(scope.lengthMs, false) }),
    gpuSelfMs: kept(scope.gpuSelfMs, false),
    cpuMs: kept(scope.cpuMs, true),
    cpuSelfMs: kept(scope.cpuSelfMs, true),
    latencyMs: null,
  }
}
