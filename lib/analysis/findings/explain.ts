// Adds to a report its slow frames, its load, its memory, and the findings that explain them.

import type { Job } from '../../model/job.js'
import { NS_PER_MS, rootRows, type Recording } from '../../model/recording.js'
import { reportMemory } from '../memory.js'
import type { Finding, Report } from '../report-types.js'
import { blame } from './blame.js'
import { failedDrawFindings } from './failed-draws.js'
import { FrameCharges, usualCharges } from './frame-charges.js'
import { findUsual, timeFrames } from './frame-times.js'
import { leakFindings } from './leaks.js'
import { explainLoad } from './load.js'
import { formatNs } from './rules/rule.js'
import { slowFrameFindings } from './slow-frames.js'
import { steadyFindings } from './steady.js'
import { unbatchedFindings } from './unbatched.js'

/** With fewer, no frame is usual. */
const FEWEST_FRAMES = 5
const MAX_FINDINGS = 50
const MAX_WORST_FRAMES = 20
const OWN_STUTTER = { ratio: 3, ms: 50 }

/** `recording` must have both tracks, unless it was made with no GPU timer. */
export function* explain(report: Report, recording: Recording): Job<Report> {
  const all = timeFrames(recording)
  const frames = all.filter(({ root }) => root.loadNs === undefined)
  const loaded = all.find(({ root }) => root.loadNs !== undefined)
  const hasUsual = frames.filter(({ root }) => !root.outlier).length >= FEWEST_FRAMES
  const { engines = [], memory, scene, tookTurns, unmeasured } = recording.facts!
  const isWebGPU = recording.overlaps || unmeasured !== undefined
  const setting = { engines, isWebGPU, scene, gpuMs: report.pace?.gpuMs ?? null }
  const leaks = memory ? leakFindings(memory, setting) : []
  const failed = failedDrawFindings(recording.facts!.failedDraws ?? [])
  const result: Report = {
    ...report,
    findings: [...failed, ...leaks],
    memory: memory ? reportMemory(memory) : null,
  }
  if ((!hasUsual && !loaded) || tookTurns) return result

  const times = findUsual(frames)
  const frameCharges = new FrameCharges(recording)
  const hasSlowFrame = frames.some(({ tookNs }) => tookNs > times.slowNs)
  if (loaded || hasSlowFrame) yield* frameCharges.readScopes()
  const findings: Finding[] = []

  if (loaded) {
    const before = [...rootRows(recording)].filter(([, row]) => row <= loaded.row)
    const charges = before.flatMap(([root, row]) => [
      ...frameCharges.withFirstDraws(root, row).charges.values(),
    ])
    const load = explainLoad(recording, loaded, charges, setting)
    result.load = load.times
    findings.push(...load.findings)
  }
  if (hasUsual) {
    const charged = yield* frameCharges.chargeAll(frames, times)
    const usual = { ...times, chargesNs: usualCharges(charged) }
    const { slow, blamed } = blame(charged, usual)
    const worst = slow.sort((a, b) => b.ns - a.ns).slice(0, MAX_WORST_FRAMES)
    result.slowFrames = {
      count: slow.length,
      usualMs: usual.usualNs / NS_PER_MS,
      worst: worst.map(({ number, ns, unexplainedNs }) => ({
        number,
        ms: ns / NS_PER_MS,
        unexplainedMs: unexplainedNs / NS_PER_MS,
      })),
    }
    const steady = steadyFindings(charged, usual, report.pace, setting)
    findings.push(...joined(steady, slowFrameFindings(blamed, usual, setting)))
    const rows = frames.flatMap(({ root, row }) => (root.outlier ? [] : row))
    findings.push(...unbatchedFindings(recording, rows, report, setting))
  }
  const slowest = findings.sort((a, b) => b.ms! - a.ms!).slice(0, MAX_FINDINGS)
  result.findings = [...failed, ...slowest, ...leaks]
  return result
}

/** One thing gets one finding, unless its worst frame is a stutter far beyond its usual cost. */
function joined(steady: Map<string, Finding>, spikes: Map<string, Finding>): Finding[] {
  const apart = [...spikes].filter(([key, spike]) => {
    const finding = steady.get(key)
    if (!finding || spike.ms! > finding.ms! * OWN_STUTTER.ratio + OWN_STUTTER.ms) return true
    finding.message += `, and ${formatNs(spike.ms! * NS_PER_MS)} in frame ${spike.frames[0]}`
    return false
  })
  return [...steady.values(), ...apart.map(([, spike]) => spike)]
}
